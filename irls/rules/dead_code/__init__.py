"""The rule about dead values, and its fix."""
