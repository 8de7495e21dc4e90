import threading

import pytest

from common.jobs import LeaseLost
from research.capture.side_by_side import side_by_side
from research.capture.store import DatabaseStore
from research.models import Assignment, Blob, Upload
from research.reading import Progress
from tests.reading.files import line, pdf
from tests.support.memory_store import MemoryCache


def test_readings_overlap_and_only_the_callers_thread_reports_or_keeps_anything():
    both_begun, threads, cache = threading.Barrier(2, timeout=20), set(), MemoryCache()

    def reading(progress):
        both_begun.wait()
        progress.report("page 1 of 1")
        return progress.step("slow", lambda: "seen")

    progress = Progress(lambda said: threads.add(threading.current_thread()), cache)
    assert side_by_side([reading, reading], progress) == ["seen", "seen"]
    assert threads == {threading.current_thread()}
    assert "seen" in cache.values()


def test_a_cancellation_stops_those_under_way_and_those_to_come():
    begun = []

    def endless(progress):
        begun.append(True)
        while True:
            progress.tell("Reading")

    def cancelled(said):
        raise LeaseLost

    with pytest.raises(LeaseLost):
        side_by_side([endless] * 6, Progress(cancelled))
    assert len(begun) <= 2


def test_pdfs_that_were_read_ahead_are_kept_once_each_on_their_own_terms(piece):
    assignment = Assignment.objects.get()
    bodies = {f"{n}.pdf": pdf(line(f"The council repaired {n} bridges last year.", 700)) for n in (2, 3)}
    urls = [f"upload://files/{name}" for name in (*bodies, "cut.pdf")]
    for url, body in zip(urls, [*bodies.values(), b"%PDF-1.4 cut"], strict=True):
        assignment.uploads.add(Upload(url=url, blob_id=Blob.keep(body), confidential="3" in url), bulk=False)
    store = DatabaseStore(assignment)

    store.read_ahead(urls)
    assert assignment.snapshots.filter(url__in=urls).count() == 2
    two, three, cut = store.capture(urls)

    assert assignment.snapshots.filter(url__in=urls).count() == 2
    assert "repaired 3 bridges" in three.document.passages[0].text
    assert (two.confidential, three.confidential) == (False, True)
    assert "damaged" in cut.reason
