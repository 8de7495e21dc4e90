"""Whether a cited passage still says what it said. A pure comparison: no network, no model."""

from research.staleness.comparison import Comparer, Comparison, compare_passage

__all__ = ["Comparer", "Comparison", "compare_passage"]
