"""The quoted words are still there. Whether they still mean the same depends on the words around them."""

from common.english.lexicon import is_negated
from research.reading.blocks import ends_sentence
from research.staleness.citation import Citation
from research.staleness.current import Place
from research.staleness.qualifications import is_exception, limits_of
from research.staleness.wording import Wording, Words, around, words_of


def same_sentence(cited: Citation, old: Wording, new: Wording, place: Place) -> bool:
    """Each version's sentence must be found whole in the other, so that a moved full stop does not count."""
    old_ending = old.words[cited.end : old.sentence_at(cited.end - 1).end]
    new_ending = new.words[place.end : new.sentence_at(place.end - 1).end]
    if new.words[place.end : place.end + len(old_ending)] != old_ending:
        return False
    if old.words[cited.end : cited.end + len(new_ending)] != new_ending:
        return False
    old_opening = old.words[old.sentence_at(cited.start).start : cited.start]
    new_opening = new.words[new.sentence_at(place.start).start : place.start]
    # A heading that stood above the paragraph may now run into it.
    stood_before = (*cited.headings[-1:], ())[0] + old.words[: cited.start]
    return _ends_with(stood_before, new_opening) and _comes_before(old_opening, place.start, new, place)


def same_lead_in(cited: Citation, old: Wording, new: Wording, place: Place) -> bool:
    item, lead_in = place.sentences[0], place.lead_in
    if lead_in and old.words[: len(lead_in) + len(item.words)] == lead_in + item.words:
        return True
    starts = [at for at in old.find(item.words[:8]) if at <= cited.start]
    if not starts:  # The item opens differently now, so the old lead-in's end is unknown.
        return not lead_in or lead_in in old or not limits_of(lead_in)
    at = next((at for at in starts if old.sentence_at(at).start == at), starts[-1])
    if at == 0:
        # It had no lead-in, or came from a tool that records none and words its locators differently.
        is_new = cited.is_located and cited.headings == place.headings and lead_in not in cited.headings
        return not (is_new and (is_exception(lead_in) or is_negated(" ".join(lead_in))))
    before, _ = around(old.sentence_at(at), at)
    was_introduced = before.strip() or old.sentence_at(at - 1).text.endswith(("?", ":"))
    if not (lead_in or was_introduced):
        return True
    old_lead_in = old.words[old.sentence_at(at - 1).start : at]
    is_known = not lead_in or lead_in in old or lead_in in cited.headings
    return is_known and _comes_before(old_lead_in, item.start, new, place)


def outgrew_its_sentence(cited: Citation, new: Wording, place: Place) -> bool:
    """With no context, only the excerpt's own capital and full stop show where its sentence ran."""
    first, last = new.sentence_at(place.start), new.sentence_at(place.end - 1)
    is_closed = ends_sentence(cited.excerpt) and not cited.excerpt.endswith(("…", "..."))
    if is_closed and place.end < last.end and not ends_sentence(around(last, place.end)[0].rstrip(' “"(')):
        return True
    if place.start == first.start or not cited.excerpt[0].isupper():
        return False
    before, rest = around(first, place.start)
    if rest[0].islower():
        return True
    # A name keeps its capital in mid-sentence, so the excerpt may always have been the sentence's end.
    before = before.rstrip(' “"')
    has_opening_clause = before.endswith(",") or bool(limits_of(words_of(before)))
    return is_closed and has_opening_clause and not before.endswith((":", "|", "."))


def _comes_before(phrase: Words, word: int, new: Wording, place: Place) -> bool:
    """Whether the phrase leads up to that word: in the running text, from the lead-in or from the heading."""
    own = new.words[place.sentences[0].start : word]
    running = new.words[max(word - len(phrase), 0) : word]
    labels = (place.lead_in, *place.headings[-1:])
    return running == phrase or any(_ends_with(label + own, phrase) for label in labels)


def _ends_with(words: Words, ending: Words) -> bool:
    return not ending or words[-len(ending) :] == ending
