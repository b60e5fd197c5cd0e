"""The instructor's commands. Each opens the books, adds its events, and says what moved."""
