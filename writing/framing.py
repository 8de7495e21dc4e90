"""The sentences that speak of the review itself: its scope, its labels, its gaps and its limitations.

Code words them from the handoff, so the checks can verify them by wording them again. None may state a fact
about a subject.
"""

import re
from collections import Counter
from datetime import date

from common.brief import Brief, Form
from common.quantities import find_quantities
from common.sentences import split_sentences
from research.handoff import Claim, Handoff
from writing.draft import MARKER, NOT_ESTABLISHED, TABLE_ROLES, Draft, Sentence
from writing.evidence import Evidence, document_kind, public_name
from writing.layout import Line
from writing.phrases import capitalised, listed, plural, quoted, run_on, stopped

GAPS_HEADING = "What the documents do not establish"
FAQ_GAPS_HEADING = "What do the documents leave open?"
TABLE_HEADING = "At a glance"
FINDINGS_HEADING = "What the documents say"
FAQ_FINDINGS_HEADING = "What do the documents say?"
OTHER_HEADING = "Also in the documents"
SUBJECT_COLUMN = "Name"
IN_PART = "(in part)"
CAVEAT = "This review reports what the documents say, and did not test whether it holds in practice."
NO_EVIDENCE = "The review found no passage that answers the question."

_LABELS = (
    GAPS_HEADING,
    FAQ_GAPS_HEADING,
    TABLE_HEADING,
    FINDINGS_HEADING,
    FAQ_FINDINGS_HEADING,
    OTHER_HEADING,
    SUBJECT_COLUMN,
)
_UNESTABLISHED = "The documents reviewed do not establish"
_RESTATED = re.compile(
    rf"{_UNESTABLISHED} (?:whether (?P<clause>.+)\.|the statement “[^“”]+”)"
    r"|The documents reviewed do not fully answer the question “[^“”]+”(?: for (?P<subject>.+)\.)?"
)
_NOT_ONE_CLAUSE = re.compile(r"[,;:—–()]|\b(?:but|though|although|which|who|because|since|yet|while)\b")
_PASSAGE = re.compile(r"(?:The|This) (?:passage|source|excerpt|document|policy|text) (?=\w+s\b)")
_UNMENTIONED = re.compile(r"(?:speaks|refers|talks) .*\bdoes not (?:mention|name) (?P<what>[^.;]+)\.")


def headline_for(brief: Brief) -> str:
    """The question itself, less its "do" where that makes a statement of the topic."""
    question = capitalised(" ".join(brief.question.split()))
    asked = re.fullmatch(
        r"(What|How|How long|How much|Where|When) do (?!not |I |you |we )([^?]+)\??", question
    )
    return f"{asked[1]} {asked[2]}" if asked and brief.form != "faq" else question


def subject_heading(subject: str, form: Form) -> str:
    if form == "faq":
        return f"What do the documents say about {subject}?" if subject else FAQ_FINDINGS_HEADING
    return "" if form == "brief" else subject or FINDINGS_HEADING


def opening_sentences(brief: Brief, handoff: Handoff) -> list[str]:
    """What was reviewed and when. It counts nothing, so that it stays true when a record is withdrawn."""
    public = [source for source in handoff.sources if not source.confidential]
    kinds = Counter(plural(document_kind(source)) for source in public)
    common = [kind for kind, records in kinds.most_common(3) if records > 1 and kind != "documents"]
    days = sorted(source.retrieved_at.date() for source in handoff.sources if source.retrieved_at)
    sentences = [_scope(Evidence(handoff, brief.subjects).subjects)]
    return sentences + ([_material(common, days[0] if days else None)] if common or days else [])


def _scope(subjects: list[str]) -> str:
    if not subjects:
        return "This review looked for the answer in documents, and sets out what they say."
    return f"This review looked for the answer in documents concerning {listed(subjects)}."


def _material(kinds: list[str], day: date | None) -> str:
    began = f"began on {day.day} {day:%B %Y}" if day else ""
    took_in = f"took in {listed(kinds)}" if kinds else ""
    return f"The reading {' and '.join(filter(None, [began, took_in]))}."


def _is_opening(text: str, evidence: Evidence) -> bool:
    if text == _scope([]):
        return True
    if scope := re.fullmatch(r"This review looked for the answer in documents concerning (.+)\.", text):
        return _names_only(scope[1], evidence.subjects)
    sources = evidence.handoff.sources
    kinds = [plural(document_kind(source)) for source in sources]
    named = text.partition("took in ")[2].removesuffix(".")
    days = {source.retrieved_at.date() for source in sources if source.retrieved_at}
    return (not named or _names_only(named, kinds)) and any(
        text == _material([named] if named else [], day) for day in [*days, None]
    )


def _names_only(text: str, names: list[str]) -> bool:
    for name in sorted(set(names), key=len, reverse=True):
        text = text.replace(name, "\0")
    return re.fullmatch(r"\0(?:(?:, | and | or )\0)*", text) is not None


def gap_sentence(gap: str) -> str:
    """A recorded gap as it is printed. Another tool's may be a note rather than a sentence."""
    gap = " ".join(gap.split())
    if gap.endswith("?"):
        return f"The documents reviewed leave this open: {capitalised(gap)}"
    if re.search(r"\b(?:no|not|none|nothing|never|cannot|unclear|unknown)\b.*\.[”\"]?$", gap, re.IGNORECASE):
        return capitalised(gap)
    return f"{NOT_ESTABLISHED}: {stopped(gap)}"


def gap_sentences(brief: Brief, handoff: Handoff) -> list[str]:
    """Every gap once. Subjects that leave the same question open share a sentence."""
    by_topic = _gaps_by_topic(handoff)
    shared = {topic: gaps for topic, gaps in by_topic.items() if len(gaps) > 1}
    covered = {gap for gaps in shared.values() for gap in gaps.values()}
    sentences = [gap_sentence(gap) for gap in handoff.coverage_gaps if gap not in covered]
    sentences += [_shared_gap(t, listed(list(gaps)), turn) for turn, (t, gaps) in enumerate(shared.items())]
    evidence = Evidence(handoff, brief.subjects)
    recorded = " ".join(handoff.coverage_gaps)
    if silent := [subject for subject in _without_evidence(evidence) if subject not in recorded]:
        sentences.append(_silence(listed(silent, "or")))
    return list(dict.fromkeys(sentences))


def _gaps_by_topic(handoff: Handoff) -> dict[str, dict[str, str]]:
    found: dict[str, dict[str, str]] = {}
    recorded = set(handoff.coverage_gaps)
    for search in handoff.searches:
        if search.subject and search.topic and search.gap in recorded:
            found.setdefault(search.topic, {})[search.subject] = search.gap
    return found


def _shared_gap(topic: str, subjects: str, turn: int) -> str:
    question = quoted(capitalised(topic))
    forms = (
        f"For {subjects}, the documents reviewed do not settle the question {stopped(question)}",
        f"The question {question} remains open for {subjects}.",
        f"For {subjects}, the review found no full answer to {stopped(question)}",
    )
    return forms[turn % len(forms)]


def _silence(subjects: str) -> str:
    return f"The review found no usable passage about {subjects}."


def _without_evidence(evidence: Evidence) -> list[str]:
    answered = {evidence.subject(claim) for claim in evidence.usable}
    return [] if "" in answered else [subject for subject in evidence.subjects if subject not in answered]


def _is_gap(text: str, evidence: Evidence) -> bool:
    handoff = evidence.handoff
    if any(text in (gap, gap_sentence(gap)) for gap in handoff.coverage_gaps):
        return True
    forms = [(_silence("\0"), _without_evidence(evidence))]
    for topic, gaps in _gaps_by_topic(handoff).items():
        forms += [(_shared_gap(topic, "\0", turn), list(gaps)) for turn in range(3)]
    for form, subjects in forms:
        before, _, after = form.partition("\0")
        fits = text.startswith(before) and text.endswith(after)
        if fits and _names_only(text.removeprefix(before).removesuffix(after), subjects):
            return True
    return text == NO_EVIDENCE and not evidence.usable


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


def limitation_wordings(limitation: str, passages: int) -> list[str]:
    """The limitation in full, then ways to say it again without a refrain."""
    limitation = capitalised(stopped(" ".join(limitation.split())))
    if not (opener := _PASSAGE.match(limitation)):
        lead = "One caveat applies" if passages == 1 else "One caveat applies to these passages"
        note = run_on(limitation)
        return [
            f"{lead}: {note}",
            f"The same caveat applies here: {note}",
            f"Here, too, there is a caveat: {note}",
        ]
    rest = limitation[opener.end() :]
    each, those = ("That passage", "that passage") if passages == 1 else ("Each passage", "those passages")
    if not (silent := _UNMENTIONED.fullmatch(rest)):
        return [f"{each} {rest}", f"Here, too, the wording {rest}", f"{each} likewise {rest}"]
    what = silent["what"]
    none = {1: "That wording does not mention", 2: "Neither passage mentions"}
    return [
        f"{each} {rest}",
        f"{none.get(passages, 'None of those passages mentions')} {what}.",
        f"There is no mention of {what} in {those}.",
        f"Here, too, the wording stops short of naming {what}.",
        f"Nothing in {those} refers expressly to {what}.",
    ]


def _wordings(claim: Claim) -> list[str]:
    limitation = claim.limitation
    return (
        [text for count in (1, 2, 3) for text in limitation_wordings(limitation, count)] if limitation else []
    )


def limitation_like(text: str, claims: list[Claim]) -> str:
    """A limitation sentence in the same form, for another number of passages."""
    wordings = limitation_wordings(claims[0].limitation or "", len({k for c in claims for k in c.source_ids}))
    known = _wordings(claims[0])
    return wordings[known.index(text) % len(wordings) if text in known else 0]


def is_limitation(sentence: Sentence | Line, evidence: Evidence) -> bool:
    """Whether the sentence is nothing but the limitation of every claim that it cites."""
    claims = evidence.known(sentence.claim_ids)
    whole = bool(claims) and len(claims) == len(sentence.claim_ids)
    return whole and all(sentence.text in _wordings(claim) for claim in claims)


def limitation_is_stated(claim: Claim, sentence: Sentence, draft: Draft, handoff: Handoff) -> bool:
    """In code's wording: in the sentence's own section or, for a cell marked as partial, anywhere."""
    if sentence.role == "cell":
        near = draft.sentences if sentence.text.endswith(IN_PART) else []
    else:
        near = next((part for part in draft.sections() if any(s.id == sentence.id for s in part)), [])
    texts = [other.text for other in [sentence, *near] if claim.claim_id in other.claim_ids]
    return any(wording in text for wording in _wordings(claim) for text in texts)


def without_limitation(sentence: Sentence, handoff: Handoff) -> str:
    text = sentence.text.removesuffix(IN_PART) if sentence.role == "cell" else sentence.text
    for claim in handoff.claims:
        for wording in _wordings(claim) if claim.claim_id in sentence.claim_ids else []:
            text = text.replace(wording, "")
    return text.strip()


def orphaned_limitations(draft: Draft, handoff: Handoff) -> list[str]:
    """The ids of limitation sentences whose passages have all been cut, so that they refer to nothing."""
    evidence = Evidence(handoff)
    return [s.id for s in draft.sentences if is_limitation(s, evidence) and _is_orphan(s, draft)]


def _is_orphan(limitation: Sentence, draft: Draft) -> bool:
    prose = (s for s in draft.sentences if s.role == "body" and s.id != limitation.id)
    return not any(key in sentence.claim_ids for sentence in prose for key in limitation.claim_ids)


def pointer_cell(claims: list[Claim], evidence: Evidence) -> str:
    """For a passage too long for a cell: where the question is dealt with, and any figure given there."""
    claim, source = claims[0], evidence.source(claims[0])
    if len(claims) > 1:
        return "The passages differ; see the text"
    document = public_name(source) if source.confidential else f"the {document_kind(source)}"
    if claim.support == "inference":
        return f"Only by inference, from {document}"
    figures = [] if source.confidential else [q.words for q in find_quantities(source.excerpt) if q.unit]
    mention = f"; mentions {listed([quoted(words) for words in figures])}" if 0 < len(figures) < 3 else ""
    return f"{'Partly addressed' if claim.support == 'partial' else 'Addressed'} in {document}{mention}"


def is_framing(sentence: Sentence, draft: Draft, handoff: Handoff, brief: Brief) -> bool:
    """True only for a label, a scope statement, a gap or a limitation that the handoff or brief bears out."""
    evidence = Evidence(handoff, brief.subjects)
    text = sentence.text
    if MARKER in text:
        return False
    if sentence.claim_ids and sentence.role == "cell":
        claims = evidence.known(sentence.claim_ids)
        return len(claims) == len(sentence.claim_ids) and text == pointer_cell(claims, evidence)
    if sentence.claim_ids:
        return is_limitation(sentence, evidence) and not _is_orphan(sentence, draft)
    if sentence.role != "body" and text in _labels(evidence, brief):
        return True
    return (
        text == CAVEAT
        or _is_opening(text, evidence)
        or _is_gap(text, evidence)
        or is_restated_gap(text, handoff)
    )


def _labels(evidence: Evidence, brief: Brief) -> set[str]:
    topics = [claim.topic for claim in evidence.claims.values() if claim.topic]
    asked = [brief.question, *brief.sub_questions, *evidence.handoff.topics, *topics]
    return {
        *_LABELS,
        NOT_ESTABLISHED,
        headline_for(brief),
        *evidence.subjects,
        *(subject_heading(subject, "faq") for subject in evidence.subjects),
        *map(capitalised, evidence.subjects),
        *(capitalised(" ".join(question.split())) for question in asked),
    }
