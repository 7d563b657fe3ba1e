"""Answers requests and commands. Each module adds its functions to `request.HANDLERS`."""
