import pytest

from research.handoff import Conflict
from tests.checks.pieces import BRIEF, COPIES, LIMITATION, Memory, check, draft, handoff, line, record
from writing.checks import conflict_findings, stale_findings
from writing.checks.responses import response_findings

QUOTE = line(f"Acme’s privacy policy says: “{COPIES}”", "C-01")
DELETES = "Acme says it deletes users’ content when they close their account"


def reasons(*lines, **options):
    return " ".join(finding.reason for finding in check(*lines, **options) if finding.kind == "unsupported")


def test_a_sound_draft_has_no_findings_and_needs_no_model(model_calls):
    assert check(line("Acme", role="heading"), QUOTE, line("The details matter.")) == []
    assert model_calls == []


@pytest.mark.parametrize("role", ["headline", "heading", "body", "cell"])
def test_a_fact_needs_evidence_wherever_it_stands(role):
    assert "cites no evidence" in reasons(line("Acme keeps your drawings", role=role))
    assert 'Drops "may"' in reasons(line("Acme keeps copies for up to 90 days", "C-01", role=role))


@pytest.mark.parametrize(
    "sentence",
    [
        line("Acme keeps drawings [EVIDENCE NEEDED]."),
        line(QUOTE["text"], "C-01", "C-99"),
        line("See HTTP://WWW.Blog.example:80/acme-facts/?utm_source=x#top."),
        line("More at blog.example/acme%2Dfacts."),
        line("See https://web.archive.org/web/2020/https://blog.example/acme-facts"),
    ],
)
def test_what_no_editor_may_overrule(sentence):
    assert [(finding.kind, finding.can_overrule) for finding in check(sentence)] == [("unsupported", False)]


def test_a_heading_that_leaves_a_charge_open_accuses_nobody():
    assert reasons(line("Whether a regulator has ever fined one of the companies", role="heading")) == ""
    assert reasons(line("Whether Acme was fined for selling drawings", role="heading"))


def test_a_cited_source_that_was_rejected_under_another_spelling():
    evidence = handoff(record(1, "Acme", COPIES, source={"url": "http://www.blog.example/Acme-Facts/"}))
    [finding] = check(QUOTE, evidence=evidence)
    assert "Outdated" in finding.reason
    assert not finding.can_overrule


@pytest.mark.parametrize("typed", ["[3]", "[C-01]", "https://acme.example/other"])
def test_typed_citations(typed):
    assert "typed link or citation" in reasons(line(f"{QUOTE['text']} {typed}", "C-01"))


def test_a_sentence_is_judged_by_the_source_and_so_is_its_claim():
    evidence = handoff(record(1, "Acme", COPIES, text="Acme keeps copies for 90 days."))
    assert "Drops" in reasons(line("Acme says it keeps copies for 90 days.", "C-01"), evidence=evidence)
    assert "record C-01 says more than its passage" in reasons(QUOTE, evidence=evidence)


def test_a_handoff_that_names_its_speaker_only_in_the_address():
    claim, source = record(1, "Acme", COPIES)
    bare = (
        claim.model_copy(update={"subject": None}),
        source.model_copy(update={"publisher": None, "url": "upload://1/acme--terms.md"}),
    )
    reworded = line("Acme says it can hold copies for up to 90 days.", "C-01")
    assert reasons(QUOTE, reworded, evidence=handoff(bare)) == ""


def test_credit_to_the_wrong_subject():
    assert 'Credits this to "Borel"' in reasons(line(f"Borel says: “{COPIES}”", "C-01"))
    assert 'Credits this to "Borel"' in reasons(
        line("Borel", role="heading"), line(f"The company says: “{COPIES}”", "C-01")
    )


def test_two_subjects_in_one_sentence():
    both = "{} says it may keep copies for up to 90 days, while {} says it keeps logs for 30 days."
    assert reasons(line(both.format("Acme", "Borel"), "C-01", "C-02")) == ""
    assert reasons(line(both.format("Borel", "Acme"), "C-01", "C-02"))
    assert reasons(line(f"Borel says: “{COPIES}”", "C-01", "C-02"))


def test_a_direct_claim_is_attributed_in_its_paragraph():
    bare = line("Deleted notes cannot be recovered.", "C-05", block="p")
    assert "who says so" in reasons(bare)
    assert reasons(QUOTE | {"block": "p"}, bare) == ""


def test_a_partial_claim_keeps_its_limitation_in_any_wording():
    assert LIMITATION in reasons(line(f"{DELETES}.", "C-03"))
    assert reasons(line(f"{DELETES}. {LIMITATION}", "C-03")) == ""
    assert reasons(line(f"{DELETES}, though the policy does not name drawings specifically.", "C-03")) == ""
    assert (
        reasons(line(f"{DELETES}.", "C-03"), line("It does not say whether that covers drawings.", "C-03"))
        == ""
    )
    assert reasons(line(f"{DELETES}, but does not mention the drawings it sells.", "C-03"))


def test_a_draft_that_only_comes_near_its_question_goes_to_the_editor():
    gap = "The documents only partly answer the question."
    evidence = handoff(topics=[BRIEF.question], coverage_gaps=[gap])
    near = line(f"{DELETES}, though the policy does not name drawings specifically.", "C-03")
    [finding] = check(near, near, evidence=evidence)
    assert (finding.kind, finding.gap) == ("inference", gap)
    assert check(near, near, QUOTE, evidence=evidence) == []


def test_a_limitation_does_not_license_what_it_leaves_open():
    assert reasons(line(f"Acme says it deletes drawings when an account is closed. {LIMITATION}", "C-03"))


def test_an_inference_goes_to_the_editor_and_must_be_framed():
    framed = "Taken together, Acme’s terms suggest that it deletes sketches when an account is closed"
    [finding] = check(line(f"{framed}.", "C-04"))
    assert (finding.kind, finding.claim_ids) == ("inference", ["C-04"])
    assert "content includes sketches" in finding.reason
    assert "inference as fact" in reasons(line("Acme deletes sketches when an account is closed.", "C-04"))
    assert "14 days" in reasons(line(f"{framed}, within 14 days.", "C-04"))
    assert "advertisers" in reasons(line(f"{framed}, and sells them to advertisers.", "C-04"))


@pytest.mark.parametrize(
    ("row", "column", "cell", "claim", "sound"),
    [
        ("Borel", "Logs kept for", "30 days", "C-02", True),
        ("Borel", "How long are invoices kept?", "Seven years", "C-02", True),
        ("Borel", "Invoices kept for", "30 days", "C-02", False),
        ("Acme", "Logs kept for", "30 days", "C-02", False),
        ("Acme", "Copies", "May be kept up to 90 days", "C-01", True),
        ("Acme", "Copies kept for", "90 days", "C-01", False),
        ("Borel", "Does it sell notes?", "No", "C-06", True),
        ("Borel", "Sells notes?", "No", "C-06", True),
        ("Borel", "Are notes sold?", "Yes", "C-06", False),
    ],
)
def test_a_cell_is_read_with_its_row_and_column(row, column, cell, claim, sound):
    header = [line(text, role="column", block="header") for text in ("Name", column)]
    found = reasons(*header, line(row, role="row", block="row"), line(cell, claim, role="cell", block="row"))
    assert (found == "") is sound, found


def test_stale_sources():
    changed = {"access_status": "changed", "current_text": COPIES.replace("90", "180")}
    evidence = handoff(record(1, "Acme", COPIES, source=changed))
    [finding] = stale_findings(draft(line("Both.", "C-01", "C-02"), line("One.", "C-02")), evidence)
    assert (finding.sentence_ids, finding.claim_ids, finding.source_marks) == (["s1"], ["C-01"], ["90"])
    assert [finding.kind for finding in check(QUOTE, evidence=evidence)] == ["stale"]


@pytest.mark.parametrize(
    ("lines", "treatment"),
    [
        ([QUOTE], "only one side"),
        ([QUOTE, line("Notes cannot be recovered.", "C-05")], "reports both"),
        ([line("Notes are gone, yet copies may stay.", "C-01", "C-05")], "reports both"),
        ([line("Notes are gone after 90 days.", "C-01", "C-05")], "blends"),
    ],
)
def test_conflicts(lines, treatment):
    evidence = handoff(conflicts=[Conflict(claim_ids=["C-01", "C-05"], reason="Gone, yet kept.")])
    [finding] = conflict_findings(draft(*lines, line("Logs.", "C-02")), evidence)
    assert treatment in finding.reason
    assert (finding.claim_ids, len(finding.sentence_ids)) == (["C-01", "C-05"], len(lines))
    assert conflict_findings(draft(line("Logs.", "C-02")), evidence) == []


def test_one_partys_denial_does_not_stand_for_anothers():
    charge = "Auditors accuse Dana Pike and Omar Voss of fraud."
    evidence = handoff(
        record(1, "Acme", charge, accuses=["Dana Pike", "Omar Voss"]),
        record(2, "Acme", "Pike denies the charge.", responds_to=["C-01"]),
        record(5, "Acme", "Voss called the charge baseless.", responds_to=["C-01"]),
    )
    piece = draft(line(charge, "C-01"), line("Pike denies the charge.", "C-02"))
    [finding] = response_findings(piece, evidence, [])
    assert (finding.accuses, finding.claim_ids) == (["Omar Voss"], ["C-01", "C-05"])


def test_a_conflict_marks_the_words_that_its_reason_quotes():
    reason = "One makes an exception to the other: “notes cannot be recovered”, yet “may keep copies…”."
    evidence = handoff(conflicts=[Conflict(claim_ids=["C-05", "C-01"], reason=reason)])
    [finding] = conflict_findings(draft(QUOTE), evidence)
    assert finding.source_marks == ["notes cannot be recovered", "may keep copies"]
    assert finding.draft_marks == ["may keep copies"]


def test_an_edit_checks_only_what_it_touched(model_calls):
    cache, wrong = Memory(), line("Borel says it keeps logs for 60 days.", "C-02")
    kept = line("Acme says it can hold copies for up to 90 days.", "C-01")
    [before] = check(kept, wrong, line("Borel says it does not sell users’ notes.", "C-06"), cache=cache)
    model_calls.clear()
    edited = line("Borel says that it doesn’t sell customers’ notes.", "C-06")
    assert check(kept, wrong, edited, cache=cache) == [before]
    assert len(model_calls) == 1
    assert check(kept, wrong, edited, cache=cache, only={"s3"}) == []
