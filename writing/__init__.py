"""From a handoff to a checked draft. Nothing here can search or fetch."""
