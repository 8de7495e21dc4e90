"""The stages that jobs run. Each works with no transaction open, then returns the function that stores."""
