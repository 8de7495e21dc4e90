"""Handoffs made of nothing but passages, and a cache."""

from research.handoff import Claim, Handoff, Source


def handoff_of(*passages):
    """Each passage is an excerpt, or a dict of an excerpt and any other fields of its claim and source."""
    claims, sources = [], []
    for number, passage in enumerate(passages, 1):
        given = passage if isinstance(passage, dict) else {"excerpt": passage}
        fields = {
            "claim_id": f"C-{number:02}",
            "claim_text": given["excerpt"],
            "support": "direct",
            "confidence": "high",
            "source_ids": [f"S-{number:02}"],
            "allowed_use": "Quote with attribution.",
            "source_id": f"S-{number:02}",
            "url": f"https://documents.example/{number}",
            "source_type": "document",
            "locator": "Paragraph 1",
            "access_status": "available",
        } | given
        claims.append(Claim.model_validate(fields))
        sources.append(Source.model_validate(fields))
    return Handoff(
        assignment_scope="A test", claims=claims, sources=sources, coverage_gaps=[], rejected_sources=[]
    )


class CountingCache(dict):
    """Holds what the models have worked out: a string for each embedding, a list for each verdict."""

    def get_many(self, keys):
        return {key: self[key] for key in keys if key in self}

    set_many = dict.update
