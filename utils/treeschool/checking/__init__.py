"""The engine that `check`, `check_saved` and the grader share, and what it judges by."""
