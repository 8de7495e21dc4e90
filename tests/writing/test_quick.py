import json

import pytest

from common.brief import Brief
from common.errors import ProofdeskError
from editorial.filing.quick import quick_draft
from research import engine
from research.validation import validate_handoff
from tests.support.memory_store import MemoryStore
from tests.support.scripted_writer import INVENTED_QUOTE, competent, worded
from writing.checks import check_draft

BRIEF = Brief(
    question="Are prepaid fees refunded?", subjects=["Anvil"], sub_questions=["Who owns the gym?"], words=200
)
TERMS = """# Anvil terms of membership

Welcome to the club. We may refund unused prepaid fees within 30 days of cancellation.

Lockers must be emptied on your last day.
"""


def summarise(chat, text=TERMS, **options):
    store = MemoryStore()
    kit = engine.Kit(store=store)
    supplied = [store.upload("anvil-terms.md", text, **options)]
    ws = engine.run_round(engine.start(BRIEF, supplied=supplied, web=False, rounds=0), kit)
    ws, draft = quick_draft(ws, kit, BRIEF, chat=chat)
    return validate_handoff(json.loads(engine.to_handoff(ws).model_dump_json())), draft


def test_one_call_gives_a_draft_whose_excerpts_code_cut_and_which_passes_the_checks(model):
    chat, server = model(competent)
    handoff, draft = summarise(chat)
    assert len(server.requests) == 1
    assert [source.excerpt for source in handoff.sources] == [
        "We may refund unused prepaid fees within 30 days of cancellation."
    ]
    assert draft.cited_claim_ids() == ["C-01"]
    assert "Who owns the gym?" in draft.sections()[-1][1].text
    assert [finding for finding in check_draft(draft, handoff, BRIEF) if not finding.gap] == []


def test_an_invented_quotation_or_id_becomes_a_finding(model):
    def inventing(request):
        reply = competent(request)
        [sentences] = [paragraph["sentences"] for paragraph in reply["paragraphs"]]
        real = sentences[0]
        sentences += [worded(INVENTED_QUOTE, real["claim_ids"]), worded(real["text"], ["C-01"])]
        return reply

    handoff, draft = summarise(model(inventing)[0])
    findings = [finding for finding in check_draft(draft, handoff, BRIEF) if not finding.gap]
    assert [finding.sentence_ids for finding in findings] == [["s3"], ["s4"]]


def test_documents_that_do_not_fit_are_refused_before_any_call(model):
    chat, server = model(competent, window=4096)
    rules = "".join(f"\nRule {number} concerns the lockers on the upper floor.\n" for number in range(500))
    with pytest.raises(ProofdeskError, match="too long"):
        summarise(chat, TERMS + rules)
    assert not server.requests


def test_a_confidential_document_never_goes_to_a_remote_model(model):
    chat, server = model(competent, remote=True)
    with pytest.raises(ProofdeskError, match="confidential"):
        summarise(chat, confidential_as="an internal memo")
    assert not server.requests


def test_unreadable_sources_are_named_as_the_cause(model):
    with pytest.raises(ProofdeskError, match="could be read"):
        summarise(model(competent)[0], "")
