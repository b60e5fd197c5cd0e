"""Reading a saved notebook, and planning which of its statements to run for an answer."""
