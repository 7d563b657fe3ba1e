"""What types, attributes and globals say about memory."""
