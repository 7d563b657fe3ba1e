"""Names a loaded pointer by the way that leads to it: `%L→[+32]`, or `L->ci`."""
