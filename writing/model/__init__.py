"""The model engine's writer and reviser. Each call is a fresh context that holds only what it needs."""
