"""`treeschool build`: all that is derived from a solution notebook and its declaration."""
