"""The top-level entities of a module: functions, globals, types and directives."""
