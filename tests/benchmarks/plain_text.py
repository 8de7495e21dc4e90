"""A file's paragraphs by the bluntest means, as ground truth that owes nothing to the reader."""

import html
import re
import subprocess
import unicodedata

BLOCK_TAG = (
    r"(?i)</?(?:p|div|li|ul|ol|h[1-6]|td|th|tr|br|section|summary|dt|dd|button|nav|header|footer)\b[^>]*>"
)


def letters(text):
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def paragraphs_of(path):
    """Everything visible, menus included. PDFs need Poppler's pdftotext."""
    if path.suffix == ".pdf":
        text = subprocess.run(
            ["pdftotext", "-layout", path, "-"], capture_output=True, text=True, check=True
        ).stdout
        text = re.sub(r"(?m)^ *[●○■•]", "\n\n", text)
    else:
        text = path.read_text(encoding="utf-8", errors="replace")
        text = re.sub(r"(?is)<!--.*?-->|<(script|style|head|svg|select)\b.*?</\1>", "", text)
    if path.suffix == ".md":
        text = re.sub(r"(?s)\A---\n.*?\n---\n", "", text)
        text = re.sub(r"\]\((?:[^()\n]|\([^()\n]*\))*\)|\]\[[\w-]+\]|\{: ?[^}]*\}", "", text)
        text = re.sub(r"(?m)^[ \t>]*(?:[-*+]|\d+[.)]|#+) +|\||^[=-]{3,}$", "\n\n", text)
        text = re.sub(r"[*_\\\[]", "", re.sub(r"<(https?:[^>]*|[^<> ]+@[^<> ]+)>", r"\1", text))
    elif path.suffix == ".html":
        text = " ".join(text.split())
    text = html.unescape(re.sub(r"</?[a-zA-Z!][^>]*>", "", re.sub(BLOCK_TAG, "\n\n", text)))
    return [" ".join(part.split()) for part in re.split(r"\n\s*\n", text) if part.strip()]
