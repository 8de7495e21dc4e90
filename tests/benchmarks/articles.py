"""Check my draft without the database: the same reading, matching and checking, in the same order."""

from common.brief import Brief
from research import engine
from tests.support.memory_store import MemoryStore
from writing.checks import check_draft, statements
from writing.importing import draft_from_text


def check_articles(articles, documents, cache=None):
    return map(checker(documents, cache), articles)


def checker(documents, cache=None):
    """A function from an article to its draft and findings. `documents` maps file names to texts."""
    store = MemoryStore()
    urls = [store.upload(name, text) for name, text in documents.items()]
    kit, brief = engine.Kit(store, cache=cache), Brief(question="What do the documents say?")
    read = engine.run_round(engine.start(brief, supplied=urls, web=False, rounds=0), kit)

    def check(article):
        draft = draft_from_text(article)
        workspace, cited = engine.evidence_for(read, statements(draft, read.subjects), kit)
        sentences = [
            s.model_copy(update={"claim_ids": ids}) for s, ids in zip(draft.sentences, cited, strict=True)
        ]
        draft = draft.model_copy(update={"sentences": sentences})
        return draft, check_draft(draft, engine.to_handoff(workspace), brief, cache=cache)

    return check


def flagged(findings):
    """The ids of the sentences that an editor is asked to stand behind or to mend."""
    return {key for f in findings if f.kind in ("unsupported", "inference") for key in f.sentence_ids}
