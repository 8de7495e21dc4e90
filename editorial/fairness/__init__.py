"""Right of reply, a lawyer’s sign-off, and the reporter’s own records."""
