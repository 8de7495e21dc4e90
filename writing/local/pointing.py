"""Finds the sentences that feedback points at, with no model."""

import re

from common.english.wording import mentions
from common.errors import ProofdeskError
from writing.draft import Draft, Sentence
from writing.evidence import Evidence
from writing.feedback import Feedback, about, pointed_at, sections_named
from writing.framing.limitations import is_limitation
from writing.local.matching import stems

_PLACE_WORDS = (
    "cut remove delete drop omit sentence claim paragraph section quote part bit line mention piece"
)


def sentences_meant(
    words: str, scope: list[Sentence], draft: Draft, evidence: Evidence, *, sections_only: bool = False
) -> list[Sentence]:
    """Refuses rather than guess between two. With `sections_only`, a subject means its section alone."""
    claim_ids = Feedback(words).claim_ids
    if len(scope) == 1:
        return list(scope)
    if pointed := pointed_at(words, scope) or [s for s in scope if set(s.claim_ids) & set(claim_ids)]:
        return pointed
    subjects = [name for name in evidence.subjects if mentions(words, name)]
    named = [s for section in sections_named(words, draft, evidence) for s in section if s in scope]
    cited = [s for name in subjects for s in about(name, draft, evidence) if s in scope]
    place = (
        named if named and (sections_only or "section" in words) else [s for s in scope if s in named + cited]
    )
    titles = " ".join(s.text for s in named if s.role == "heading")
    wanted = stems(words) - stems(f"{_PLACE_WORDS} {titles} {' '.join(subjects)} opening table everything")
    means_all = not wanted and not re.search(r"\b(?:sentence|line|quote|paragraph)\b", words)
    if means_all and (place or len(scope) < len(draft.sentences)):
        return place or list(scope)
    prose = [s for s in place or scope if s.role == "body" and not is_limitation(s, evidence)]
    if prose and wanted in ({"first"}, {"last"}) and "sentence" in words:
        return prose[:1] if wanted == {"first"} else prose[-1:]
    matching = [sentence for sentence in prose if wanted and wanted <= stems(sentence.text)]
    if len(matching) == 1 or (matching and re.search(r"\b(?:everything|all|sentences|mentions)\b", words)):
        return matching
    which = f"could mean {', '.join(s.id for s in matching[:8])}" if matching else "matches no sentence"
    raise ProofdeskError(f"“{words.strip()}” {which}. Quote its words, or give the feedback on the sentence.")
