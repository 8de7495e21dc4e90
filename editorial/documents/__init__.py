"""An assignment's documents and parties: adding to them, and correcting what research made of them."""
