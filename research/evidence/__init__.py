"""From documents to claims: statements, their ranking, their excerpts and the records made of them."""
