"""What the documents do not establish: the gaps that research recorded, and those that an editor declares."""

import re
from collections.abc import Collection
from typing import NamedTuple

from common.brief import Brief
from common.english.lexicon import is_negated
from common.english.sentences import split_sentences
from common.english.wording import capitalised, listed, mentions, quoted, run_on, stopped
from research.handoff import Claim, Handoff
from writing.draft import MARKER, NOT_ESTABLISHED, TABLE_ROLES, Draft, Sentence
from writing.evidence import Evidence
from writing.tables import headers_of

_SUBJECT, _QUESTION, _MATTER = "\0", "\1", "\2"
_MAIN = "the main question"
_UNESTABLISHED = "The documents reviewed do not establish"
_RESTATED = re.compile(
    rf"{_UNESTABLISHED} (?:whether (?P<clause>.+)\.|the statement “[^“”]+”)"
    r"|The documents reviewed do not fully answer the question “[^“”]+”(?: for (?P<subject>.+)\.)?"
)
_NOT_ONE_CLAUSE = re.compile(r"[,;:—–()]|\b(?:but|though|although|which|who|because|since|yet|while)\b")
_SAYS_IT_IS_OPEN = ("unclear", "unknown", "partly", "silent", "failed", "leaves open")


class _Gap(NamedTuple):
    """A gap taken apart, so that those which differ only in subject or question can share a sentence."""

    form: str
    subject: str
    question: str
    recorded: str


def gap_sentence(gap: str) -> str:
    """A recorded gap as it is printed. Another tool's may be a note rather than a sentence."""
    gap = " ".join(gap.split())
    if gap.endswith("?"):
        return f"The documents reviewed leave this open: {capitalised(gap)}"
    if stopped(gap) == gap and (is_negated(gap) or any(mentions(gap, word) for word in _SAYS_IT_IS_OPEN)):
        return capitalised(gap)
    return f"{NOT_ESTABLISHED}: {stopped(gap)}"


def gap_sentences(
    brief: Brief, handoff: Handoff, told: Collection[str] = (), only: Collection[str] | None = None
) -> list[str]:
    """Every gap once. That an answer is partial is left to the limitations of the claims that are `told`."""
    evidence = Evidence(handoff, brief.subjects)
    limited = {evidence.subject(claim) for claim in evidence.known(list(told)) if claim.limitation}
    subjects: dict[tuple[str, str], list[str]] = {}
    for gap in _gaps(evidence, brief):
        is_told = mentions(gap.form, "partly") and gap.subject in limited
        if not is_told and (only is None or gap.recorded in only):
            subjects.setdefault((gap.form, gap.question), []).append(gap.subject)
    questions: dict[tuple[str, tuple[str, ...]], list[str]] = {}
    for (form, question), names in subjects.items():
        questions.setdefault((form, tuple(dict.fromkeys(names))), []).append(question)
    return [_worded(form, list(names), asked) for (form, names), asked in questions.items()]


def gaps_stated(sentence: Sentence, draft: Draft, handoff: Handoff, brief: Brief) -> list[str]:
    """The recorded gaps that a closing sentence or an empty cell states, or its own text if none is."""
    evidence = Evidence(handoff, brief.subjects)
    if sentence.claim_ids:
        return []
    if sentence.role != "cell" or sentence.text != NOT_ESTABLISHED:
        return gaps_in(sentence.text, evidence, brief)
    row, column = headers_of(draft, sentence)
    about = [gap for gap in _gaps(evidence, brief) if gap.subject.casefold() == row.casefold()]
    exact = [gap for gap in about if gap.question.casefold() == column.casefold()]
    return [gap.recorded for gap in exact or about][:1] or [sentence.text]


def gaps_in(text: str, evidence: Evidence, brief: Brief) -> list[str]:
    """The gaps that the text states, if it states nothing else."""
    if exact := [gap for gap in evidence.handoff.coverage_gaps if text in (gap, gap_sentence(gap))]:
        return exact
    gaps = _gaps(evidence, brief)
    for form in dict.fromkeys(gap.form for gap in gaps):
        alike = {(gap.subject, gap.question): gap.recorded for gap in gaps if gap.form == form}
        asked = _in_order({question for _, question in alike}, text)
        rest = text
        for question in filter(None, asked):
            rest = rest.replace(question, "")
        names = _in_order({subject for subject, _ in alike}, rest)
        pairs = [(name, question) for name in names for question in asked]
        if pairs and all(pair in alike for pair in pairs) and text == _worded(form, names, asked):
            return list(dict.fromkeys(alike[pair] for pair in pairs))
    return []


def _in_order(parts: set[str], text: str) -> list[str]:
    """Those that the text holds, as it orders them. "Acme" is not found inside "Acme Labs"."""
    places = {}
    for part in sorted(filter(None, parts), key=len, reverse=True):
        if found := re.search(rf"(?<!\w){re.escape(part)}(?!\w)", text):
            places[part] = found.start()
            text = text.replace(part, " " * len(part), 1)
    return sorted(places, key=places.__getitem__) or [""] * ("" in parts)


def _worded(form: str, subjects: list[str], questions: list[str]) -> str:
    def joint(slot: str) -> str:
        return "or" if is_negated(form.partition(slot)[0].rpartition(",")[2]) else "and"

    others = [f"“{question}”" for question in questions if question != _MAIN]
    asked = [_MAIN] * (_MAIN in questions)
    asked += [f"the question{'s' * (len(others) > 1)} {listed(others, joint(_QUESTION))}"] * bool(others)
    text = form.replace(_SUBJECT, listed(subjects, joint(_SUBJECT)))
    text = text.replace(_MATTER, ", or ".join(questions))
    return stopped(text.replace(_QUESTION, listed(asked, joint(_QUESTION))))


def _gaps(evidence: Evidence, brief: Brief) -> list[_Gap]:
    gaps = [_taken_apart(gap, evidence, brief) for gap in evidence.handoff.coverage_gaps]
    answered = {evidence.subject(claim) for claim in evidence.usable}
    mentioned = " ".join([*evidence.handoff.coverage_gaps, *(claim.claim_text for claim in evidence.usable)])
    for name in evidence.subjects if "" not in answered else []:
        if name not in answered and name not in mentioned:
            form = f"The review found no usable passage about {_SUBJECT}."
            gaps.append(_Gap(form, name, "", form.replace(_SUBJECT, name)))
    if not gaps and not answered:
        nothing = "The review found no passage that answers the question."
        gaps.append(_Gap(nothing, "", "", nothing))
    return gaps


def _taken_apart(gap: str, evidence: Evidence, brief: Brief) -> _Gap:
    form, question, subject = gap_sentence(gap), "", ""
    if found := re.search(r"the question “(.+)”\.?$", form):
        form = form[: found.start()] + _QUESTION
        question = _MAIN if found[1] == " ".join(brief.question.split()) else found[1]
    elif found := re.search(r"(?<=do not say )(.+)\.$", form):
        form, question = form[: found.start()] + _MATTER, found[1]
    named = [name for name in evidence.subjects if name in form]
    if (name := max(named, key=len, default="")) and form.count(name) == 1:
        form = re.sub(rf"\b(for|about|concerning) {re.escape(name)}(?![\w’'-])", rf"\1 {_SUBJECT}", form)
        subject = name if _SUBJECT in form else ""
    return _Gap(form, subject, question, gap)


def open_question(claim: Claim, evidence: Evidence, brief: Brief) -> str:
    """What research would have to answer for a sentence that lost this claim."""
    subject, question = evidence.subject(claim), claim.topic or brief.question
    return f"{subject}: {question}" if subject else question


def restate_as_gap(sentence: Sentence, handoff: Handoff) -> str:
    """The sentence as something that the review did not establish. It should then cite nothing."""
    if sentence.role in TABLE_ROLES:
        return NOT_ESTABLISHED
    evidence = Evidence(handoff)
    statement = " ".join(sentence.text.replace(MARKER, " ").split()).rstrip(". ")
    if sentence.question:
        subject, _, rest = sentence.question.partition(": ")
        question, about = (
            (rest, f" for {subject}.") if subject in evidence.subjects else (sentence.question, "")
        )
        return f"The documents reviewed do not fully answer the question {quoted(stopped(question))}{about}"
    if not statement:
        return f"{_UNESTABLISHED} whether there is more to say on this point."
    if _is_one_clause(statement):
        return f"{_UNESTABLISHED} whether {run_on(statement, evidence.usage)}."
    return f"{_UNESTABLISHED} the statement {quoted(stopped(statement))}"


def _is_one_clause(text: str) -> bool:
    """So that no assertion can ride along behind "whether"."""
    return not _NOT_ONE_CLAUSE.search(text) and text[-1].isalnum() and len(split_sentences(text)) == 1


def is_restated_gap(text: str, handoff: Handoff) -> bool:
    """Whether the text has the form of `restate_as_gap`, which is an editor's to use and not a model's."""
    if not (found := _RESTATED.fullmatch(text)):
        return False
    if found["subject"]:
        return found["subject"] in Evidence(handoff).subjects
    return not found["clause"] or _is_one_clause(found["clause"])
