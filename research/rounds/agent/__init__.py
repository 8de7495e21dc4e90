"""The model engine: a model plans, calls the tools and reflects. It points at ids, and code quotes."""
