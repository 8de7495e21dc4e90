"""A figure that a reporter works out from a table, by choosing rows, a column and an operation."""
