"""Tables as sources: finding the cells that a question or a sentence means, and making claims of them."""
