"""Judging one submission, and the result that is stored for it."""
