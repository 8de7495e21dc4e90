"""Arithmetic on a table's cells, and what a sentence says of it. Research and the checks share it."""
