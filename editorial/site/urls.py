from django.urls import include, path

from editorial.admin.site import site
from editorial.site.health import health
from editorial.site.status import status

urlpatterns = [
    path("", include("editorial.views.urls")),
    path("", include("editorial.accounts.urls")),
    path("", include("editorial.publishing.urls")),
    path("", include("editorial.fairness.views")),
    path("admin/", site.urls),
    path("api/", include("editorial.api.urls")),
    path("status/", status, name="status"),
    path("health", health, name="health"),
    path("health/", health),
]
