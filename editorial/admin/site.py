from typing import Any

from django.contrib import admin
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest
from django.template.response import TemplateResponse
from django.urls import include, path
from django.views.decorators.http import require_safe
from django.views.generic import RedirectView

from common.models import AuditEvent, AuditHead, Job, ModelCall
from editorial.access import Right, require
from editorial.admin import desk, research
from editorial.admin.base import admin_url
from editorial.admin.events import EventAdmin
from editorial.fairness.audit_pages import FAIRNESS_RECORDS
from editorial.models import Approval, Check, Comment, Decision, Piece, Referral, Revision
from editorial.views.responses import user_of
from research.models import Assignment, DocumentLabel, HandoffVersion, Recheck, Snapshot

# In the order in which a piece comes to be.
_RECORDS = (
    (Assignment, research.AssignmentAdmin, "What was asked, and by whom"),
    (Job, research.RunAdmin, "Each step of research, writing or checking, and how it ended"),
    (ModelCall, research.ModelCallAdmin, "Every prompt and reply, with the model and its tokens"),
    (Snapshot, research.SnapshotAdmin, "Pages and uploads as they were captured"),
    (DocumentLabel, research.LabelAdmin, "What people said of whose a document is, and of what kind"),
    (HandoffVersion, research.HandoffAdmin, "The evidence that the writer was given"),
    (Piece, desk.PieceAdmin, "The outputs of assignments, and where each stands"),
    (Revision, desk.RevisionAdmin, "Every version of every draft"),
    (Check, desk.CheckAdmin, "What was found in each revision"),
    (Decision, desk.DecisionAdmin, "What people did about the findings, and why"),
    (Referral, desk.ReferralAdmin, "What was sent back to research, before and after"),
    (Comment, desk.CommentAdmin, "Remarks on sentences"),
    *FAIRNESS_RECORDS,
    (Recheck, research.RecheckAdmin, "Later visits to the sources"),
    (Approval, desk.ApprovalAdmin, "Who approved which revision"),
    (AuditEvent, EventAdmin, "The hash-chained log of all this, and of changes to accounts"),
)


class AuditSite(admin.AdminSite):
    def has_permission(self, request: HttpRequest) -> bool:
        """Visitors have been sent to sign in by now, so anyone else is told why not."""
        require(user_of(request), Right.AUDIT)
        return True

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        kinds = [
            (model._meta.verbose_name_plural, admin_url(model, "changelist"), what)
            for model, _, what in _RECORDS
        ]
        return {"kinds": kinds}

    def index(self, request: HttpRequest, extra_context: Any = None) -> Any:
        context = {**self.each_context(request), "head": AuditHead.objects.first()}
        return TemplateResponse(request, "admin/index.html", context)

    def get_urls(self) -> list[Any]:
        """Django's own sign-in, password and look-up pages are left out."""
        sign_in = login_not_required(RedirectView.as_view(pattern_name="sign-in", query_string=True))
        return [
            path("", self.admin_view(require_safe(self.index)), name="index"),
            path("login/", sign_in, name="login"),
            *(
                path(f"{model._meta.app_label}/{model._meta.model_name}/", include(model_admin.urls))
                for model, model_admin in self._registry.items()
            ),
        ]


site = AuditSite()
for _model, _admin, _ in _RECORDS:
    site.register(_model, _admin)
