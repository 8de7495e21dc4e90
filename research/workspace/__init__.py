"""What research knows about one assignment, and what is derived from it."""
