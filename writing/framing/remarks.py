"""A reported speaker's own words, apart from the outlet's words that say who spoke."""

import calendar
import re
from typing import NamedTuple

from common.english.accusations import accusation
from common.english.lexicon import CONDITION, DENIAL, HEDGE, SPEECH, TITLES, is_negated, word_set
from common.english.tokens import content_words, words
from research.handoff import Source
from writing.framing.statements import bare_excerpt

_QUOTED = re.compile(r"[“\"]([^“”\"]+)[”\"]")
_WEEKDAY = re.compile(
    rf" (?:on )?(?:{'|'.join(calendar.day_name)})(?: (?:morning|afternoon|evening|night))?(?![’'\w])"
)
_PARTY_AND_STATE = re.compile(r" \([^()]{1,12}\)|, [A-Z]-[\w.]+,")
_PLAIN_VERBS = {"said": "said", "says": "said", "added": "said", "stated": "said", "continued": "said"} | {
    verb: verb for verb in ("told", "wrote", "tweeted", "testified")
}
_OPENS_A_SETTING = word_set("about after at before during in of on to")
_LONGEST_SETTING = 14


class Remark(NamedTuple):
    words: str
    saying: str
    """What the speaker did: "said", "told the council"."""


def inner_quotations(text: str) -> list[str]:
    return [" ".join(found.split()) for found in _QUOTED.findall(text)]


def remark_in(source: Source) -> Remark | None:
    """What the speaker is quoted as saying, if all else in the excerpt only says who spoke, and where."""
    excerpt = bare_excerpt(source)
    spoken = inner_quotations(excerpt)
    tags = [tag for part in _QUOTED.split(excerpt)[::2] if (tag := part.strip(" ,.:"))]
    if not (source.speaker and 0 < len(spoken) <= 2 and spoken[0][0].isupper()) or len(tags) > 1:
        return None
    if _turns(source.lead_in or "") or not (saying := _saying(tags[0], source) if tags else "said"):
        return None
    return Remark(" … ".join(part.rstrip(",") for part in spoken), saying)


def _saying(tag: str, source: Source) -> str:
    tag = _PARTY_AND_STATE.sub("", _WEEKDAY.sub(_less_the_day, tag))
    verbs = list(SPEECH.finditer(tag))
    if len(verbs) != 1 or verbs[0][0] not in _PLAIN_VERBS or _turns(tag):
        return ""
    verb, before, after = _PLAIN_VERBS[verbs[0][0]], tag[: verbs[0].start()], tag[verbs[0].end() :].strip()
    known = {*words(f"{source.speaker} {source.speaker_role or ''}"), *TITLES}

    def names_speaker(phrase: str) -> bool:
        return all(word in known or len(word) == 1 for word in content_words(phrase))

    if names_speaker(f"{before} {after}"):
        return "said" if verb == "told" else verb
    is_setting = verb == "told" or after.partition(" ")[0] in _OPENS_A_SETTING
    is_plain = len(after.split()) <= _LONGEST_SETTING and not re.search(r"[,;—]|according to", after)
    fits = before and names_speaker(before) and is_setting and is_plain and not accusation(after)
    # "On the same site" means nothing apart from the outlet's story.
    points_back = re.match(r"(?:on|in|at) (?:the|that|this) [a-z ]+$", after)
    return "" if not fits else verb if points_back else f"{verb} {after}"


def _less_the_day(day: re.Match[str]) -> str:
    """It stays where the word before needs it: "published Sunday", "airing Sunday", "last Sunday"."""
    before = day.string[: day.start()].rpartition(" ")[2]
    is_participle = before.endswith(("ed", "ing")) and before not in _PLAIN_VERBS
    is_needed = before in ("last", "late", "early") or is_participle
    return day[0] * is_needed


def _turns(text: str) -> bool:
    """Whether it may deny or doubt that the words were said."""
    return is_negated(text) or any(kind.search(text) for kind in (CONDITION, DENIAL, HEDGE))
