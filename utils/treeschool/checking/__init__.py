"""What `check` and the grader share: reading a notebook, calling an answer, comparing."""
