"""A pass dump as a history: its passes, and the successive versions of each function."""
