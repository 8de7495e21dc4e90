"""The JSON API. It parses, calls the same actions as the pages, and serialises."""
