"""Running a student's code, here or in another process, within limits."""
