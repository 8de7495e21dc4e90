"""Recorded interviews: playing them, naming their speakers and correcting their words."""
