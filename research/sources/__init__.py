"""Judging a captured document: what kind it is, whose it is, and whether to use it."""
