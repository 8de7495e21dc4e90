"""Evidence of any size about invented companies, with passages as long as real ones."""

import hashlib

from research.handoff import Claim, Handoff, Source

_AROUND = (
    "This section applies to every plan, and to every file that you or the members of your team upload, "
    "record or share. It does not limit the rights that the law of your country gives you. {} Write to our "
    "support team if you want a copy of your files before you leave, and allow ten working days for it."
)


def handoff(claims, url_of=lambda n: f"https://company{n}.example/privacy"):
    """Two claims in five are inferences."""
    numbers = range(1, claims + 1)
    excerpts = {
        n: f"We delete your stored recordings {n + 1} days after you close your account." for n in numbers
    }
    return Handoff(
        assignment_scope="What do meeting apps do with recordings after a user closes an account?",
        claims=[
            Claim(
                claim_id=f"C-{n:02}",
                claim_text=f"Company {n} says: “{excerpts[n]}”",
                subject=f"Company {n}",
                support="inference" if n % 5 < 2 else "direct",
                reasoning="Its definitions count audio among recordings." if n % 5 < 2 else None,
                confidence="high",
                source_ids=[f"S-{n:02}"],
                allowed_use="Attribute it to the company's privacy policy.",
            )
            for n in numbers
        ],
        sources=[
            Source(
                source_id=f"S-{n:02}",
                url=url_of(n),
                title=f"Company {n} Privacy Policy",
                publisher=f"Company {n}",
                source_type="privacy policy",
                locator="Retention",
                excerpt=excerpts[n],
                context=_AROUND.format(excerpts[n]),
                access_status="available",
            )
            for n in numbers
        ],
        coverage_gaps=[],
        rejected_sources=[],
    )


def captured(source):
    return source.model_copy(update={"snapshot_hash": hashlib.sha256(page(source).encode()).hexdigest()})


def page(source):
    """A page of about 20 kB that holds the source's passage."""
    others = (
        f"## Section {n}\n\n{_AROUND.format(f'Rule {n} of {source.title} applies.')}" for n in range(60)
    )
    return "\n\n".join([f"# {source.title}", f"## {source.locator}", source.context, *others])
