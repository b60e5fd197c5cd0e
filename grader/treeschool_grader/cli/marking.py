"""Commands for marking written answers."""
