"""PDFs, read as their pages show them."""
