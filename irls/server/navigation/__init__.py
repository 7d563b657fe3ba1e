"""The handlers of navigation and rename."""
