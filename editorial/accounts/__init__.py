"""People: signing in, invitations, roles, passwords and API tokens."""
