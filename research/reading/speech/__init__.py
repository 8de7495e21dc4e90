"""Who speaks: the turns of a transcript in any format, and the voices that news prose reports."""

from research.reading.speech.labels import is_label, opens_turn
from research.reading.speech.turns import mark_turns
from research.reading.speech.voices import with_voices

__all__ = ["is_label", "mark_turns", "opens_turn", "with_voices"]
