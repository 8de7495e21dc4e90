"""The command line, through its real entry point. Its shapes are a public interface."""

import json
import re
import shlex
from dataclasses import dataclass
from pathlib import Path

import pytest
from django.core.management import get_commands

from editorial.site import cli
from research.models import Assignment
from tests.desk.story import (
    CORVID_PAGE,
    FORTNIGHT,
    OVERSTATED,
    PAGES,
    QUESTION,
    change_corvid,
    citing,
    full_handoff,
    minimal_handoff,
)
from tests.operations.installation import CHECKOUT, Installation
from tests.support.chat_server import Reply
from tests.support.site_server import Page

DOCS = CHECKOUT / "docs"
FILES = ["draft.json", "draft.md", "findings.json", "handoff.json"]
KEPT = "We may keep logs for up to 90 days."


@dataclass
class Outcome:
    status: int
    out: str
    err: str

    @property
    def lines(self):
        assert self.status == 0, self.err
        return [json.loads(line) for line in self.out.splitlines()]


@pytest.fixture
def proofdesk(monkeypatch, capsys, tmp_path, transactional_db):
    """Runs in `tmp_path`. An error that would show as a traceback fails the test."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("editorial.management.base.call_command", lambda *migrate, **options: None)

    def call(*arguments):
        monkeypatch.setattr("sys.argv", ["proofdesk", *map(str, arguments)])
        capsys.readouterr()
        try:
            cli.main()
            code = 0
        except SystemExit as ended:
            code = ended.code
        out, err = capsys.readouterr()
        return Outcome(1, out, f"{err}{code}\n") if isinstance(code, str) else Outcome(code, out, err)

    return call


def saved(name, *records):
    Path(name).write_text("\n".join(map(json.dumps, records)))
    return name


def loaded(folder, name):
    return json.loads(Path(folder, name).read_text())


def doc(name):
    return (DOCS / f"{name}.md").read_text()


def example(name, language):
    return re.search(rf"```{language}\n(.+?)```", doc(name), re.DOTALL)[1]


def test_the_documented_run_works_in_an_empty_home(tmp_path):
    command = example("commands", "sh").replace("\\\n", "").replace("editorial/", f"{CHECKOUT}/editorial/")
    done, out = Installation(tmp_path).call(*shlex.split(command)[1:]), tmp_path / "out"
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    assert all(progress in done.stderr for progress in ["Researching", "Writing", "Written to out"])
    assert sorted(path.name for path in out.iterdir()) == FILES

    draft, handoff, findings = (loaded(out, f"{name}.json") for name in ["draft", "handoff", "findings"])
    assert (draft["assignment"], draft["revision"]) == (1, 1)
    cited = {key for sentence in draft["sentences"] for key in sentence["claim_ids"]}
    assert set() < cited <= {claim["claim_id"] for claim in handoff["claims"]}
    for source in handoff["sources"]:
        assert source["excerpt"] in (CHECKOUT / "editorial/sample" / Path(source["url"]).name).read_text()
    assert {tuple(sorted(found)) for found in findings} == {("claim_ids", "kind", "reason", "sentence_ids")}
    assert {key for found in findings for key in found["sentence_ids"]} <= {
        s["id"] for s in draft["sentences"]
    }


def test_a_real_process_refuses_in_one_line_and_writes_json_in_any_encoding(tmp_path):
    desk = Installation(tmp_path, PYTHONIOENCODING="ascii")
    done = desk.call("revise", 7, "--sentence", "s1", "--text", "Words.", "--out", "out")
    assert (done.returncode, done.stdout) == (1, "")
    assert done.stderr == "proofdesk: This desk has no draft for assignment 7.\n"
    (tmp_path / "greek.txt").write_text("Διαγράφουμε τις ηχογραφήσεις.")
    assert json.loads(desk.run("read", "greek.txt"))["passages"][0]["text"] == "Διαγράφουμε τις ηχογραφήσεις."


def test_what_run_writes_is_valid_and_its_files_are_rechecked(proofdesk, site):
    Path("corvid help.md").write_text(PAGES[CORVID_PAGE])
    sources = ["--source", "corvid help.md", "--source", site.url("/missing")]
    done = proofdesk(
        "run", "--question", QUESTION, "--subject", "Corvid", *sources, "--no-web", "--out", "a/b"
    )
    assert (done.lines, site.paths) == ([], ["/missing"])
    assert f"Not used: {site.url('/missing')}" in done.err
    assert proofdesk("validate", "a/b/handoff.json").lines == []
    assert {line["access_status"] for line in proofdesk("recheck", "a/b/handoff.json").lines} == {"available"}
    Path("corvid help.md").unlink()
    assert {line["outcome"] for line in proofdesk("recheck", "a/b/handoff.json").lines} == {"gone"}


def test_a_run_that_fails_says_why_and_writes_nothing(proofdesk, site, model):
    model.script = lambda request: Reply(status=401, error={"message": "Incorrect API key"})
    done = proofdesk("run", "--question", QUESTION, "--source", site.url(CORVID_PAGE), "--out", "out")
    assert (done.status, list(Path("out").iterdir())) == (1, [])
    assert "OPENAI_API_KEY" in done.err.splitlines()[-1]


def test_an_interrupted_run_is_left_cancelled(proofdesk, site, monkeypatch):
    def interrupt(*arguments):
        raise KeyboardInterrupt

    monkeypatch.setattr("research.engine.run_round", interrupt)
    done = proofdesk("run", "--question", QUESTION, "--source", site.url(CORVID_PAGE), "--out", "out")
    assert (done.status, Assignment.objects.get().jobs().get().state) == (130, "cancelled")


def test_revise_takes_feedback_on_the_whole_piece_but_no_text(proofdesk, story):
    target, revise = citing(story, "C-04"), ["revise", story.assignment_id, "--out", "out"]
    assert "--sentence" in proofdesk(*revise, "--text", "Words.").err
    proofdesk(*revise, "--feedback", f"Cut {target.id}.")
    left = [sentence["id"] for sentence in loaded("out", "draft.json")["sentences"]]
    assert left and target.id not in left


def test_revise_patches_one_sentence_and_checks_it_again(proofdesk, story):
    target = citing(story, "C-04")
    revise = ["revise", story.assignment_id, "--sentence", target.id]
    assert proofdesk(*revise, "--text", OVERSTATED, "--out", "edited").lines == []
    assert proofdesk(*revise, "--feedback", "Reword this.", "--out", "mended").lines == []

    for revision, folder in enumerate(["edited", "mended"], 2):
        draft = loaded(folder, "draft.json")
        assert (draft["revision"], sorted(path.name for path in Path(folder).iterdir())) == (revision, FILES)
        for new, old in zip(draft["sentences"], story.current.draft.sentences, strict=True):
            assert (new["id"], new["claim_ids"]) == (old.id, old.claim_ids)
            assert old == target or new["text"] == old.text
        unsupported = [
            f["sentence_ids"] for f in loaded(folder, "findings.json") if f["kind"] == "unsupported"
        ]
        assert unsupported == ([[target.id]] if folder == "edited" else [])

    Path("blocked/draft.md").mkdir(parents=True)
    for arguments, cause in [
        ([*revise, "--feedback", "Make it sing.", "--out", "out"], "changed nothing"),
        ([*revise, "--text", " ", "--out", "out"], "The sentence is empty"),
        ([*revise[:-1], "s999", "--text", "Words.", "--out", "out"], "no sentence s999"),
        ([*revise, "--text", OVERSTATED, "--out", "blocked"], "Cannot write blocked/draft.md"),
    ]:
        done = proofdesk(*arguments)
        assert (done.status, cause in done.err) == (1, True), done.err


def test_validate_lists_every_fault_with_its_path(proofdesk, site):
    handoff = minimal_handoff(site)
    handoff["claims"][0] |= {"source_ids": ["S-77"], "support": "partial"}
    handoff["claims"][1] |= {"claim_id": "C-01", "confidence": 0.9}
    handoff["sources"][0]["excerpt"] = " "
    handoff["rejected_sources"] = [{"url": site.url(CORVID_PAGE), "reason": "low quality"}]
    done = proofdesk("validate", saved("handoff.json", handoff))
    assert (done.status, done.out) == (1, "")
    assert {line.partition(":")[0] for line in done.err.splitlines()[1:]} == {
        *("claims[0].source_ids[0]", "claims[0].limitation", "claims[1].claim_id", "claims[1].confidence"),
        "sources[0].excerpt",
        *(f"rejected_sources[0].{field}" for field in ["url", "reason", "related_claim_ids"]),
    }


def test_read_gives_located_passages_of_a_file_or_a_page(proofdesk, site):
    Path("help.md").write_text(PAGES[CORVID_PAGE])
    from_file, from_web = (json.loads(proofdesk("read", s).out) for s in ["help.md", site.url(CORVID_PAGE)])
    assert from_file == from_web
    assert from_file["title"] == "Corvid Help"
    [passage] = [passage for passage in from_file["passages"] if passage["text"] == FORTNIGHT]
    assert "Closing an account" in passage["locator"]


def test_read_refuses_a_private_address_that_is_not_allowed(proofdesk, site, settings):
    settings.PROOFDESK_FETCH_ALLOW = []
    done = proofdesk("read", site.url(CORVID_PAGE))
    assert (done.status, "PROOFDESK_FETCH_ALLOW" in done.err, site.requests) == (1, True, [])


def test_verify_answers_each_line_in_order(proofdesk):
    pairs = [
        json.loads(example("commands", "json")),
        {"id": "b", "claim": "Acme may keep logs for up to 90 days.", "evidence": KEPT, "speaker": "Acme"},
        {"id": "c", "claim": "The shop opens on Sundays.", "evidence": "The shop never opens on Sundays."},
        {"id": "d", "claim": "The shop opens on Sundays.", "evidence": "", "speaker": None, "label": 0},
    ]
    lines = proofdesk("verify", saved("pairs.jsonl", *pairs)).lines
    verdicts = [(1, "unsupported"), ("b", "supported"), ("c", "contradicted"), ("d", "unsupported")]
    assert [(line["id"], line["verdict"]) for line in lines] == verdicts
    assert all(list(line) == ["id", "verdict", "reason"] and line["reason"] for line in lines)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_files_as_windows_saves_them(proofdesk, encoding):
    pair = json.dumps({"id": "é", "claim": KEPT, "evidence": KEPT}, ensure_ascii=False)
    Path("pairs.jsonl").write_text(f"{pair}\n\n{pair}\n", encoding, newline="\r\n")
    assert [line["id"] for line in proofdesk("verify", "pairs.jsonl").lines] == ["é", "é"]
    Path("handoff.json").write_text(example("handoff", "json"), encoding, newline="\r\n")
    assert proofdesk("validate", "handoff.json").status == 0


def test_conflicts_gives_a_line_for_each(proofdesk, site):
    [line] = proofdesk("conflicts", saved("handoff.json", full_handoff(site))).lines
    assert (list(line), sorted(line["claim_ids"])) == (["claim_ids", "reason"], ["C-01", "C-02"])
    Path("one.json").write_text(example("handoff", "json"))
    assert proofdesk("conflicts", "one.json").lines == []


def test_recheck_tells_changes_dead_pages_and_outages_apart(proofdesk, site):
    change_corvid(site)
    del site.pages["/acme/terms.md"]
    site.pages["/acme/privacy.md"] = Page("Back soon", 503)
    site.pages["/bolt/terms.md"] = PAGES["/bolt/terms.md"].partition("## Ending")[0]
    lines = proofdesk("recheck", saved("handoff.json", minimal_handoff(site))).lines
    assert [(line["source_id"], line["access_status"], line["outcome"]) for line in lines] == [
        ("S-01", "unavailable", "gone"),
        ("S-02", "unavailable", "outage"),
        ("S-03", "changed", "removed"),
        ("S-04", "available", "same"),
        ("S-05", "changed", "changed"),
    ]
    assert all(line["reason"] for line in lines)


def test_bad_input_is_told_its_cause_and_files_nothing(proofdesk):
    Path("help.md").write_text(PAGES[CORVID_PAGE])
    Path("empty").touch()
    Path("noise.pdf").write_bytes(b"%PDF-1.7\n" + bytes(range(256)))
    saved("list.json", [])
    saved("second.jsonl", {"id": 1, "claim": KEPT, "evidence": KEPT}, {"id": 2, "claim": KEPT})
    saved("blank.jsonl", {"id": 1, "claim": " ", "evidence": KEPT})
    run = "run --question Why? --source help.md --out out"
    for command, status, cause in [
        ("run --out out", 2, "--question"),
        ("run --question Why? --out out", 1, "nothing to read"),
        (f"{run} --question ' '", 1, "The question is empty"),
        (f"{run} --question \udcff", 1, "not text"),
        (f"{run} --words many", 2, "--words"),
        (f"{run} --words -5", 1, "between 50 and 6,000"),
        (f"{run} --rounds 0", 1, "between 1 and 10"),
        (f"{run} --source missing.pdf", 1, "missing.pdf: No such file"),
        (f"{run} --source .", 1, "Is a directory"),
        (f"{run} --source empty", 1, "empty is empty"),
        (f"{run} --source http://", 1, "not a web address"),
        (f"{run} --source file://[", 1, "file://["),
        (f"{run} --source ~nobody-at-all/a.md", 1, "~nobody-at-all"),
        (f"{run} --out help.md", 1, "Cannot write to the folder"),
        ("revise one --sentence s1 --text A --out out", 2, "assignment"),
        ("revise 1 --sentence s1 --out out", 2, "--text --feedback"),
        ("revise 1 --sentence s1 --text A --feedback B --out out", 2, "not allowed with"),
        (f"revise {10**30} --sentence s1 --text A --out out", 1, "no draft for assignment"),
        ("read missing.md", 1, "No such file"),
        ("read noise.pdf", 1, "PDF"),
        ("read empty", 1, "empty"),
        ("read http://", 1, "http://"),
        ("read file://[", 1, "file://["),
        ("read ~nobody-at-all/a.md", 1, "~nobody-at-all"),
        ("verify help.md", 1, "line 1: Invalid JSON"),
        ("verify second.jsonl", 1, "line 2: evidence"),
        ("verify blank.jsonl", 1, "line 1: claim: is blank"),
        ("verify noise.pdf", 1, "not UTF-8"),
        *(
            (f"{name} {file}", 1, cause)
            for name in ["validate", "conflicts", "recheck"]
            for file, cause in [
                ("missing.json", "No such file"),
                ("empty", "not valid JSON"),
                ("noise.pdf", "not valid JSON"),
                ("list.json", "a JSON object"),
            ]
        ),
    ]:
        done = proofdesk(*shlex.split(command))
        assert (done.status, done.out, cause in done.err) == (status, "", True), (command, done.err)
    assert not Assignment.objects.exists()


def test_the_published_schema_is_current(proofdesk):
    published = (DOCS / "handoff.schema.json").read_text()
    assert proofdesk("schema").out == published, "Run: proofdesk schema > docs/handoff.schema.json"


def test_every_command_and_handoff_field_is_documented():
    ours = [name for name, app in get_commands().items() if app == "editorial"]
    manual = doc("commands") + doc("administrators")
    assert [name for name in ours if not re.search(rf"`(proofdesk )?{name}\b|## {name}", manual)] == []
    schema = json.loads((DOCS / "handoff.schema.json").read_text())
    fields = {name for shape in [schema, *schema["$defs"].values()] for name in shape["properties"]}
    assert [name for name in fields if not re.search(f'[`"]{name}[`"]', doc("handoff"))] == []
