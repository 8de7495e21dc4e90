"""The desk: chains the stages, and holds findings, decisions, approvals and the site."""
