from collections import Counter

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from editorial.access import Right, require
from editorial.operations.diagnosis import diagnose
from editorial.views.responses import user_of


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def status(request: HttpRequest) -> HttpResponse:
    """Anyone with a role may look. The live tests cost money, so only an administrator starts them."""
    live = request.method == "POST"
    require(user_of(request), Right.ADMINISTER if live else Right.READ)
    results = list(diagnose(live=live))
    counts = Counter(result.state for result in results)
    return render(request, "status.html", {"results": results, "counts": dict(counts), "live": live})
