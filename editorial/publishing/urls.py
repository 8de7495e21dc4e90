from django.urls import path

from editorial.publishing import views

urlpatterns = [
    path("pieces/<int:pk>/leaving/", views.leaving, name="leaving"),
    *(
        path(f"pieces/<int:pk>/{verb}/", views.let_leave, {"verb": verb}, name=f"piece-{verb}")
        for verb in ("release", "withhold", "send-search", "discard-search", "new-draft")
    ),
]
