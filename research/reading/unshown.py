"""What a file holds and its page does not show. The notices say that it is there, never what it says."""

STRUCK = "Struck-out words were left out."
HIDDEN = "Hidden words, which the page does not show, were left out."
WHITE = "Words in the colour of their background were left out."
BLACKED_OUT = "A redaction has failed: words are blacked out but are still in the file. They were left out."
UNDER_A_BOX = (
    "A redaction has failed: a black box is drawn over words that are still in the file. The text at the box"
    " was left out whole. Save the file as PDF to have the words around the box read."
)
PICTURES = "Any words in the file’s pictures were not read. To have a picture read, supply it by itself."


def comments_notice(count: int) -> str:
    counted = "a comment" if count == 1 else f"{count:,} comments"
    return f"The file has {counted} in its margin. Comments are not read, so open it to see them."
