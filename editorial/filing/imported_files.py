"""Finding the files behind a handoff's uploaded sources, which the handoff names but does not hold."""

import hashlib
from dataclasses import replace

from django.contrib.auth.models import User

from common.urls import is_web
from editorial.access import readable
from editorial.filing.orders import Attachment
from research.handoff import Handoff
from research.models import Upload
from writing.citations import upload_name


def with_cited_files(handoff: Handoff, given: list[Attachment], by: User | None) -> list[Attachment]:
    """Each is taken from those given, by its bytes or else its name, or from an assignment on this desk."""
    here = readable(by, Upload.objects.all()) if by else Upload.objects.all()
    cited = {source.url: source for source in handoff.sources if not is_web(source.url)}
    loose = [file for file in given if not file.url]
    by_hash = {hashlib.sha256(file.body).hexdigest(): file for file in loose}
    names = [upload_name(url) for url in cited]
    by_name = {file.name: file for file in loose if names.count(file.name) == 1}
    found, used = [], []
    for url, source in cited.items():
        if any(file.url == url for file in given):
            continue
        if file := by_hash.get(source.snapshot_hash or "") or by_name.get(upload_name(url)):
            used.append(file)
        elif upload := here.filter(url=url).order_by("pk").last():
            file = Attachment(upload.name, bytes(upload.blob.body), upload.confidential, upload.public_name)
        else:
            continue
        secret, name = file.confidential or source.confidential, file.public_name or source.public_name or ""
        found.append(replace(file, url=url, confidential=secret, public_name=name))
    return found + [file for file in given if file not in used]
