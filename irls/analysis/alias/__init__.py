"""Whether two pointers or two accesses may alias, and why."""
