"""The local engine's writer: it arranges and attributes the sources' own words, and adds none of its own."""
