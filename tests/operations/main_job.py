"""The main job through a real server and real commands, as a person does it.

`python -m tests.operations.main_job PATH/TO/proofdesk` proves an installed copy with it.
"""

import json
import re
import secrets
import sys
import tempfile
from pathlib import Path

import httpx

from tests.operations.installation import CHECKOUT, Installation
from tests.operations.services import wait_for

SAMPLE = CHECKOUT / "editorial" / "sample"


class Visitor(httpx.Client):
    """A browser without scripts."""

    def __init__(self, url, **options):
        super().__init__(base_url=url, follow_redirects=True, timeout=60, trust_env=False, **options)

    def page(self, path, **options):
        return self.get(path, **options).raise_for_status().text

    def submit(self, path, **fields):
        fields["csrfmiddlewaretoken"] = self.cookies["csrftoken"]
        return self.post(path, data=fields).raise_for_status()

    def create_first_account(self, server):
        password = secrets.token_hex()
        self.page(server.says(r"works once\): (\S+)"))
        self.submit("/setup/", username="editor", password1=password, password2=password)

    def findings(self, piece):
        """The address to which each open finding's decision is sent."""
        return findings_in(self.page(f"/pieces/{piece}/"))

    def file_sample(self, piece):
        """Returns when the sample's last step, its own recheck, has raised the stale finding."""
        self.submit("/assignments/sample/")
        wait_for(lambda: "card stale" in self.page(f"/pieces/{piece}/"), 240, "the sample")

    def see_through(self, piece):
        """Settle every finding, approve the piece, and return it as Markdown."""
        review = f"/pieces/{piece}/"

        def step():
            page = self.page(review)
            if findings := findings_in(page):
                for action in ("dismiss", "approve", "cut"):  # The desk refuses those that do not apply.
                    self.submit(findings[0], action=action, note="Checked with the company.", next=review)
            elif seen := re.search(r'name="seen" value="(\d+)"', page):
                self.submit(f"{review}approve/", seen=seen[1], next=review)
            export = self.get(f"{review}export/")
            return export.is_success and "UNAPPROVED" not in export.text and export.text

        return wait_for(step, 240, "the approval")


def findings_in(page):
    return list(dict.fromkeys(re.findall(r"/pieces/\d+/findings/\w+/", page)))


def prove_site(server):
    with Visitor(server.url) as visitor:
        visitor.create_first_account(server)
        assets = re.findall(r'"(/static/[^"]+)"', visitor.page("/"))
        assert assets
        assert all(visitor.page(asset) for asset in assets)
        visitor.file_sample(1)
        assert visitor.findings(1)
        assert "can no longer be recovered" in visitor.see_through(1)
        assert "can no longer be recovered" in visitor.page("/pieces/1/export/?format=html")
        assert visitor.get("/health?workers").json()["status"] == "ok"


def prove_run(desk):
    sources = [f"--source={path}" for path in SAMPLE.glob("fictivox-*.md")]
    question = "What does Fictivox do with recordings after a user closes an account?"
    desk.run("run", "--question", question, "--subject=Fictivox", *sources, "--no-web", "--out=out")
    desk.run("validate", "out/handoff.json")
    assert "can no longer be recovered" in (desk.folder / "out/draft.md").read_text()
    findings = json.loads((desk.folder / "out/findings.json").read_text())
    assert "conflict" in {finding["kind"] for finding in findings}


if __name__ == "__main__":
    program = Path(sys.argv[1]).absolute()
    with tempfile.TemporaryDirectory() as folder:
        with Installation(f"{folder}/site", program).serve() as server:
            prove_site(server)
        prove_run(Installation(f"{folder}/command", program))
    print("`proofdesk serve` and `proofdesk run` did the main job.")
