"""For load balancers and monitors. It needs no sign-in, and tells nothing of the desk's work."""

from django.contrib.auth.decorators import login_not_required
from django.db import Error
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from common.models import Job
from editorial.operations.liveness import silent_duties
from editorial.operations.storage import out_of_room


@login_not_required
@never_cache
@require_safe
def health(request: HttpRequest) -> JsonResponse:
    """503 when nothing can be read or stored or, with `?workers`, also when background work would wait."""
    database, workers = _database_answers() and not out_of_room(), silent_duties() == []
    status = "ok" if database and workers else "degraded" if database else "down"
    healthy = database and (workers or "workers" not in request.GET)
    body = {"status": status, "database": database, "workers": workers}
    return JsonResponse(body, status=200 if healthy else 503)


def _database_answers() -> bool:
    try:
        Job.objects.exists()
    except Error:
        return False
    return True
