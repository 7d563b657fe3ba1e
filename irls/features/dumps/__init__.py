"""Pass dumps: what each section is, and how a function differs from one to the next."""
