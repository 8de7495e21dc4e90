"""Finds the claims of a handoff that disagree: contradictions, different figures and exceptions."""

from research.conflicts.finder import find_conflicts

__all__ = ["find_conflicts"]
