"""Work that goes on after its operation, and which of it is unfinished at each place."""
