"""Code that runs beside an answer to observe it, and rules on what it saw. No answers."""
