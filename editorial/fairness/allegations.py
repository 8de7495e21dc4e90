"""What a draft says against each party, and whether it gives their answer. No model is used."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import NamedTuple

from common.english.accusations import WRONGDOING, Accusation, accusation, declines_comment, is_denial
from common.english.attribution import outside_quotations
from common.english.lexicon import CONDITION, DETERMINERS, ROLES, SPEECH, phrases
from common.english.names import fullest, looks_personal, mentions_in, names, same_name, surname
from common.english.sentences import split_sentences
from research.handoff import Claim, Handoff, Source
from writing.draft import Draft, Sentence

_STANDS_FOR_A_NAME = phrases(r"he, she, his, her, the (?:company|firm)")
_A_DOER = phrases(rf"he, she, the (?:company|firm|{'|'.join(sorted(ROLES))})")
_NOT_YET_DONE = phrases(r"may, might, can, cannot, could, must, shall, should, will, would")
_PASSIVE = phrases(r"is, are, was, were, been, being, be, stands?, faces?, allegedly")
_INSIDE_A_PHRASE = re.compile(r"\w (?:of|for|to|about|with|against|from|on|in|at) ")
_CLAUSE_START = re.compile(rf"[,;:“\"]|\b(?:that|and|but)\b|{SPEECH.pattern}", re.IGNORECASE)
_MOST_WORDS_BETWEEN = 5
_A_QUESTION = re.compile(r"\?[”\"’.]*$")


class Wording(NamedTuple):
    """What a sentence shows when it is read alone."""

    charge: Accusation | None
    denies: bool
    declines: bool
    names: tuple[str, ...]


@dataclass
class Case:
    """One party's."""

    party: str
    """Empty for the sentences that seem to accuse, where it is not plain whom."""
    sentences: list[Sentence] = field(default_factory=list)
    told: list[Sentence] = field(default_factory=list)
    """The sentences that give their answer."""
    held: list[Claim] = field(default_factory=list)
    """Their answers in the sources."""

    @property
    def place(self) -> Sentence | None:
        """The sentence after which more of their answer belongs."""
        return next((s for s in reversed(self.sentences + self.told) if s.role == "body"), None)


@lru_cache(maxsize=8192)
def wording_of(text: str) -> Wording:
    charge = None if _A_QUESTION.search(text) else accusation(text)
    if charge and charge.settled:
        charge = None
    elif charge and not charge.alleged:
        before = text.partition(charge.words)[0]
        if _NOT_YET_DONE.search(before) or CONDITION.search(before):
            charge = None
    if charge:
        charge = replace(charge, accused=tuple(x for x in charge.accused if _is_doer(text, x, charge)))
    found = tuple(mention.name for mention in mentions_in(text))
    return Wording(charge, is_denial(text), declines_comment(text), found)


def is_named(text: str, party: str) -> bool:
    if names(text, party) or (looks_personal(party) and names(text, surname(party))):
        return True
    return any(same_name(name, party) for name in wording_of(text).names)


def party_meant(draft: Draft, sentence: Sentence, parties: Sequence[str]) -> list[str]:
    """Those of `parties` whom it names or, if it names nobody, whom the nearest earlier sentence does."""
    if named := [party for party in parties if is_named(sentence.text, party)]:
        return named
    own_words = outside_quotations(sentence.text)
    if _STANDS_FOR_A_NAME.search(own_words) or not wording_of(own_words).names:
        for earlier in reversed(draft.sentences[: draft.sentences.index(sentence)]):
            if named := [party for party in parties if is_named(earlier.text, party)]:
                return named if len(named) == 1 else []
    return []


def detected(draft: Draft, handoff: Handoff) -> list[tuple[str, Sentence]]:
    """Each accused party, by their fullest name, with the sentence that accuses them."""
    claims = handoff.claims_by_id()
    accusing = [
        sentence
        for sentence in draft.sentences
        if wording_of(sentence.text).charge
        or any(claims[key].accuses for key in sentence.claim_ids if key in claims)
    ]
    if not accusing:
        return []
    known = [party.name for party in handoff.parties] + handoff.subjects
    known += [name for sentence in draft.sentences for name in wording_of(sentence.text).names]
    known, sources = list(dict.fromkeys(known)), handoff.sources_by_claim()
    found = []
    for sentence in accusing:
        cited = [claims[key] for key in sentence.claim_ids if key in claims]
        charge = wording_of(sentence.text).charge
        voices = [
            source.speaker or source.publisher or ""
            for claim in cited
            for source in sources[claim.claim_id]
            if charge is None or charge.words in source.excerpt
        ]
        by_evidence = [name for claim in cited for name in _accused_by(claim, sources[claim.claim_id])]
        for name in _accused(draft, sentence, list(dict.fromkeys(by_evidence))):
            # What a party says of itself needs no reply from it.
            if not (name and voices and all(same_name(name, voice) for voice in voices)):
                found.append((name and _as_known(name, known, handoff), sentence))
    return found


def cases(draft: Draft, handoff: Handoff, items: list[tuple[str, Sentence]]) -> list[Case]:
    """`items` gathered by party, in the draft's order."""
    found: list[Case] = []
    for party, sentence in sorted(items, key=lambda item: draft.sentences.index(item[1])):
        case = next((c for c in found if c.party == party or same_name(c.party, party)), None)
        if case is None:
            found.append(case := Case(party))
        if sentence not in case.sentences:
            case.sentences.append(sentence)
    named = [case for case in found if case.party]
    sources = handoff.sources_by_claim() if named else {}
    for sentence in draft.sentences if named else []:
        wording = wording_of(sentence.text)
        cited = (source.excerpt for key in sentence.claim_ids for source in sources.get(key, []))
        if wording.denies or (wording.declines and any(map(declines_comment, cited))):
            for case in _answering(draft, sentence, named):
                case.told.append(sentence)
    for case in named:
        case.held = list(_answers_held(case, handoff))
    return sorted(found, key=lambda case: not case.party)


def _is_doer(text: str, name: str, charge: Accusation) -> bool:
    """A finding names a party, so being the nearest name is not enough. The rest are left to the reporter."""
    before, _, after = text.partition(charge.words)
    is_deed = bool(WRONGDOING.fullmatch(charge.words))
    if is_named(" ".join(after.split()[: _MOST_WORDS_BETWEEN + 1]), name) and not is_named(before, name):
        return not is_deed or " by " in after
    opening, found, between = re.sub(r", [^,]+,", "", before).rpartition(surname(name))
    if not found or len(between.split()) > _MOST_WORDS_BETWEEN or re.search(r"[,;:.!“\"] ", between[1:]):
        return False
    if not (is_deed or _PASSIVE.search(between) or after.startswith((" of ", " with ", " over "))):
        return False  # It is they who accuse.
    if between.startswith(("’s", "'s")):
        return looks_personal(name)
    # In "the founder of Halden was arrested", Halden is not the subject.
    clause = _CLAUSE_START.split(opening)[-1].strip()
    if not _INSIDE_A_PHRASE.search(f"{clause} "):
        return True
    return looks_personal(name) and clause.split()[0].lower() not in DETERMINERS


def _accused(draft: Draft, sentence: Sentence, by_evidence: list[str]) -> list[str]:
    wording = wording_of(sentence.text)
    if wording.charge and wording.charge.accused:
        return list(wording.charge.accused)
    if not wording.charge:
        needs_none = wording.denies or wording.declines or accusation(sentence.text)
        return [] if needs_none else [name for name in by_evidence if is_named(sentence.text, name)]
    before_it = " ".join(sentence.text.partition(wording.charge.words)[0].split()[-_MOST_WORDS_BETWEEN:])
    if _A_DOER.search(before_it):
        if len(by_evidence) == 1:
            return by_evidence
        for earlier in reversed(draft.sentences[: draft.sentences.index(sentence)][-3:]):
            before = wording_of(earlier.text)
            if meant := (before.charge and before.charge.accused) or before.names:
                return [meant[0] if len(meant) == 1 else ""]
    return [""]


def _accused_by(claim: Claim, sources: list[Source]) -> list[str]:
    """Research's word is taken, unless the passage names the party in some other part than the doer's."""
    if not claim.accuses:
        return []
    parts = [
        (part, wording_of(part).charge) for source in sources for part in split_sentences(source.excerpt)
    ]

    def is_bystander(name: str) -> bool:
        naming = [charge for part, charge in parts if is_named(part, name) and accusation(part)]
        return bool(naming) and not any(c and any(same_name(name, x) for x in c.accused) for c in naming)

    return [name for name in claim.accuses if not is_bystander(name)]


def _as_known(name: str, known: list[str], handoff: Handoff) -> str:
    """A headline's "Mayor" is the one party who has that role."""
    called = [
        party.name
        for party in handoff.parties
        if name in party.aliases or (" " not in name and names((party.role or "").title(), name))
    ]
    return called[0] if len(called) == 1 else fullest(name, known)


def _answering(draft: Draft, sentence: Sentence, accused: list[Case]) -> list[Case]:
    """In "Pike denied what Voss said" only the first answers; in "Voss accused Pike, who denies it", she."""
    if own := [case for case in accused if sentence in case.sentences]:
        return own
    meant = party_meant(draft, sentence, [case.party for case in accused])
    first = next(iter(wording_of(sentence.text).names), "")
    if len(meant) > 1 and not re.search(r"(?i)\b(?:both|all|each|and)\b", sentence.text):
        meant = [party for party in meant if same_name(party, first)]
    return [case for case in accused if case.party in meant]


def _answers_held(case: Case, handoff: Handoff) -> Iterator[Claim]:
    cited = {key for sentence in case.sentences for key in sentence.claim_ids}
    against = {
        claim.claim_id
        for claim in handoff.claims
        if claim.claim_id in cited and any(same_name(name, case.party) for name in claim.accuses)
    }
    return (claim for claim in handoff.claims if against.intersection(claim.responds_to))
