"""Getting documents, keeping them as they were, and visiting them again."""
