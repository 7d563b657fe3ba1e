"""What each operation means. Analyses ask here, and never test an operation's name."""
