"""What research, writing and editing all use."""
