"""Keeping a desk running: workers, diagnosis and backups."""
