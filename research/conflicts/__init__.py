"""Finds the claims of a handoff that give different answers to one question, whoever gives them."""

from research.conflicts.finder import find_conflicts

__all__ = ["find_conflicts"]
