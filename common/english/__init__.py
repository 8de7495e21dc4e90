"""How Proofdesk reads English. Every package uses this layer, and none keeps word lists of its own."""
