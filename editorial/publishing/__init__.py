"""What leaves the desk: exports, WordPress posts and email."""
