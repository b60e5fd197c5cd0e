"""What a student calls in a notebook: `check`, `needs` and `check_saved`."""
