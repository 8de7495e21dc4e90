"""The audit record: Django's admin site, read-only, for auditors and administrators."""
