from django.urls import path

from editorial.accounts.links import Purpose
from editorial.accounts.views import account, entry, staff

urlpatterns = [
    path("sign-in/", entry.SignIn.as_view(), name="sign-in"),
    path("sign-out/", entry.SignOut.as_view(), name="sign-out"),
    path("setup/", entry.opened_by_link(entry.new_account, Purpose.SETUP), name="setup"),
    path("join/", entry.opened_by_link(entry.new_account, Purpose.INVITATION), name="join"),
    path("password/forgotten/", entry.forgotten, name="forgotten-password"),
    path("password/new/", entry.opened_by_link(entry.new_password, Purpose.RESET), name="new-password"),
    path("account/", account.account, name="account"),
    path("account/tokens/<int:token_id>/revoke/", account.revoke_token, name="revoke-token"),
    path("people/", staff.everyone, name="people"),
    path("people/<int:person_id>/", staff.person, name="person"),
    path("people/invitations/<int:link_id>/withdraw/", staff.withdraw_invitation, name="withdraw-invitation"),
]
