"""From an assignment to a validated handoff of evidence."""
