"""The names of people and organisations: finding them, and telling when two are one."""

import re
from functools import lru_cache

_LEGAL_FORM = re.compile(r"[ ,]+(?:inc|llc|ltd|limited|corp|corporation|gmbh|plc|ab|bv|ag|oy)\.?$", re.I)


def plain_name(name: str) -> str:
    """A company's name without its legal form."""
    return _LEGAL_FORM.sub("", name.strip()) or name


@lru_cache(maxsize=1024)
def _name_pattern(name: str) -> re.Pattern[str]:
    parts = [re.escape(part) for part in re.findall(r"[^\W_]+", plain_name(name))] or [re.escape(name)]
    return re.compile(rf"(?<![^\W_\u3040-\u9fff]){r'[-_. ’&]{0,3}'.join(parts)}(?![^\W_\u3040-\u9fff])", re.I)


def labelled_with(label: str, name: str) -> bool:
    """Whether a title, file name or address holds the name as whole words, in any case."""
    return bool(_name_pattern(name).search(label))


def names(text: str, name: str) -> bool:
    """Whether running text names the subject: "Slack" is not named by "cut some slack".

    A long name counts in lower case too, as a drug's is written.
    """
    any_case = not name[:1].isupper() or len(name) > 6
    return any(any_case or not match[0].islower() for match in _name_pattern(name).finditer(text))


def without_names(text: str, subjects: list[str], stand_in: str = " ") -> str:
    for subject in subjects:
        text = _name_pattern(subject).sub(stand_in, text)
    return " ".join(text.split())
