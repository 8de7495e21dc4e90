import io
from pathlib import Path

import av
import numpy as np
import pytest
from django.urls import reverse

from common.brief import Brief
from common.jobs import LeaseLost
from common.local_models import speech
from editorial.actions.assignments import file_assignment
from editorial.filing.orders import Attachment, Order
from research.capture.rechecking import recheck_sources
from research.capture.store import DatabaseStore
from research.handoff import Source
from tests.reading.files import read, refusal
from tests.support.desk import person

INTERVIEW = Path(__file__).parents[1] / "fixtures" / "recordings" / "interview.m4a"
RATE = 8_000


def recording(seconds, kind="wav", codec="pcm_s16le", loudness=9_000):
    tone = (np.sin(np.arange(seconds * RATE) / 3) * loudness).astype(np.int16)
    tone[27 * RATE : 28 * RATE] = 0
    frame = av.AudioFrame.from_ndarray(tone[None], format="s16", layout="mono")
    frame.sample_rate, frame.pts = RATE, 0
    with av.open(buffer := io.BytesIO(), "w", format=kind) as container:
        stream = container.add_stream(codec, rate=RATE, layout="mono")
        container.mux([*stream.encode(frame), *stream.encode()])
    return buffer.getvalue()


@pytest.fixture
def heard(monkeypatch):
    """The length of each stretch given to a stand-in for the model."""
    lengths = []

    def transcribe(samples):
        lengths.append(round(len(samples) / speech.SAMPLE_RATE))
        return [(0.0, " Did you know?"), (1.5, " We were told in Marsh.")]

    monkeypatch.setattr(speech, "transcribe", transcribe)
    return lengths


def filed(body, by=None):
    order = Order(Brief(question="Who knew?"), attachments=[Attachment("call.wav", body)], web=False)
    assignment = file_assignment(order, by=by)
    return assignment, assignment.uploads.get().url


def test_a_real_model_hears_a_recording(settings):
    settings.PROOFDESK_SPEECH_MODEL = "openai/whisper-tiny"
    passages = read(INTERVIEW.read_bytes(), "upload").passages
    assert "know about the leak" in passages[0].text
    assert "we did nothing" in passages[-1].text
    assert all(passage.machine_read for passage in passages)
    assert passages[0].anchor.seconds < passages[-1].anchor.seconds < 4.5


@pytest.mark.parametrize(("kind", "codec"), [("wav", "pcm_s16le"), ("mp3", "mp3"), ("mp4", "aac")])
def test_a_long_recording_is_cut_at_a_pause_and_keeps_its_times(kind, codec, heard):
    document = read(recording(40, kind, codec), "upload")
    assert heard[0] in (27, 28)
    assert sum(heard) in (40, 41)
    assert 28.5 <= document.passages[-1].anchor.seconds <= 29.7


def test_silence_and_damage_are_refused_without_asking_the_model(heard):
    assert "No speech" in str(refusal(recording(3, loudness=0), "a.wav"))
    assert "damaged" in str(refusal(INTERVIEW.read_bytes()[:900], "a.m4a"))
    assert not heard


@pytest.mark.django_db
def test_a_cancelled_transcription_goes_on_from_where_it_stopped(heard, monkeypatch):
    monkeypatch.setattr("research.reading.progress._SECONDS_BETWEEN_REPORTS", 0)
    assignment, url = filed(recording(100))

    def cancel_in_the_second_minute(line):
        if line == "Reading call.wav: minute 2 of 2":
            raise LeaseLost

    with pytest.raises(LeaseLost):
        DatabaseStore(assignment, report=cancel_in_the_second_minute).capture([url])
    assert (len(heard), assignment.snapshots.count()) == (3, 0)
    [capture] = DatabaseStore(assignment).capture([url])
    assert (len(heard), len(capture.document.passages)) == (4, 8)


@pytest.mark.django_db
def test_a_reporter_names_the_speakers_and_corrects_the_words(heard, client):
    reporter, sound = person("rae", "Reporter"), recording(3)
    assignment, url = filed(sound, reporter)
    store = DatabaseStore(assignment)
    [first] = store.capture([url])
    client.force_login(reporter)
    page = reverse("transcript", args=[assignment.pk, assignment.snapshots.get().pk])
    form = {
        "text-p1": "Did you know?",
        "speaker-p1": "Rae",
        "text-p2": "We were told in March.",
        "speaker-p2": "Bo",
    }
    assert "We were told in March." in client.post(page, form, follow=True).text

    old, new = assignment.snapshots.order_by("pk")
    assert old.document == first.document
    assert [(p.locator, p.text, p.machine_read) for p in new.document.passages] == [
        ("Rae, 00:00:00", "Did you know?", True),
        ("Bo, 00:00:01", "We were told in March.", False),
    ]
    refused = client.post(page, form | {"text-p1": "Typed too late."}).text
    assert "newer version" in refused
    assert "Typed too late." in refused

    part = client.get(reverse("sound", args=[assignment.pk, new.pk]), headers={"Range": "bytes=100-199"})
    assert (part.status_code, part.content) == (206, sound[100:200])

    known = {
        "url": url,
        "source_type": "interview",
        "access_status": "available",
        "snapshot_hash": old.blob_id,
    }
    cited = [
        Source(source_id=f"S-{p.id[1]}", locator=p.locator, excerpt=p.text, **known)
        for p in old.document.passages
    ]
    named, corrected = recheck_sources(cited, store.capture, store.as_cited)
    assert (named.outcome, named.passage.speaker) == ("changed", "Rae")
    assert corrected.current_text == "We were told in March."
