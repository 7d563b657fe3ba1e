"""One module per diagnostic: its documentation, message, check and fix."""
