"""Showing a source as it stands in its document: on its page, in its table or in its recording."""
