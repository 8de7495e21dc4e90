"""Tables on a page, which are only words and rules until their rows and columns are worked out."""
