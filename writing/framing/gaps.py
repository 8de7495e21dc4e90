"""What the documents do not establish: the gaps that research recorded, and those that an editor declares."""

import re

from common.brief import Brief
from common.english.sentences import split_sentences
from common.english.wording import capitalised, listed, lists_only, quoted, run_on, stopped
from research.handoff import Claim, Handoff
from writing.draft import MARKER, NOT_ESTABLISHED, TABLE_ROLES, Sentence
from writing.evidence import Evidence

_SUBJECT = "\0"
_UNESTABLISHED = "The documents reviewed do not establish"
_RESTATED = re.compile(
    rf"{_UNESTABLISHED} (?:whether (?P<clause>.+)\.|the statement “[^“”]+”)"
    r"|The documents reviewed do not fully answer the question “[^“”]+”(?: for (?P<subject>.+)\.)?"
)
_NOT_ONE_CLAUSE = re.compile(r"[,;:—–()]|\b(?:but|though|although|which|who|because|since|yet|while)\b")


def gap_sentence(gap: str) -> str:
    """A recorded gap as it is printed. Another tool's may be a note rather than a sentence."""
    gap = " ".join(gap.split())
    if gap.endswith("?"):
        return f"The documents reviewed leave this open: {capitalised(gap)}"
    if re.search(
        r"\b(?:no|not|none|nothing|never|cannot|unclear|unknown|partly|silent|failed)\b.*(?:\.|[.?][”\"])$",
        gap,
        re.IGNORECASE,
    ):
        return capitalised(gap)
    return f"{NOT_ESTABLISHED}: {stopped(gap)}"


def gap_sentences(brief: Brief, handoff: Handoff) -> list[str]:
    """Every gap once. Gaps that differ only in their subject share a sentence."""
    sentences = []
    for form, subjects in _forms(Evidence(handoff, brief.subjects), brief).items():
        conjunction = "or" if re.search(r"\bno\b", form.partition(_SUBJECT)[0], re.IGNORECASE) else "and"
        sentences.append(form.replace(_SUBJECT, listed(subjects, conjunction)))
    return sentences


def is_gap(text: str, evidence: Evidence, brief: Brief) -> bool:
    if any(text in (gap, gap_sentence(gap)) for gap in evidence.handoff.coverage_gaps):
        return True
    for form, subjects in _forms(evidence, brief).items():
        before, _, after = form.partition(_SUBJECT)
        named = text.removeprefix(before).removesuffix(after)
        if text == form or (text == before + named + after and lists_only(named, subjects)):
            return True
    return False


def _forms(evidence: Evidence, brief: Brief) -> dict[str, list[str]]:
    """Each way in which something is missing, with the subjects of which it is true."""
    forms: dict[str, list[str]] = {}
    asked = f"the question “{' '.join(brief.question.split())}”"
    for gap in evidence.handoff.coverage_gaps:
        text = stopped(gap_sentence(gap).replace(asked, "the main question"))
        named = [subject for subject in evidence.subjects if subject in text]
        if len(named) == 1 and text.count(named[0]) == 1:
            text = re.sub(
                rf"\b(for|about|concerning) {re.escape(named[0])}(?![\w’'-])", rf"\1 {_SUBJECT}", text
            )
        subjects = forms.setdefault(text, [])
        subjects += [name for name in named if name not in subjects and _SUBJECT in text]
    answered = {evidence.subject(claim) for claim in evidence.usable}
    recorded = " ".join(evidence.handoff.coverage_gaps)
    silent = [name for name in evidence.subjects if name not in answered and name not in recorded]
    if silent and "" not in answered:
        forms[f"The review found no usable passage about {_SUBJECT}."] = silent
    if not forms and not answered:
        forms["The review found no passage that answers the question."] = []
    return forms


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
