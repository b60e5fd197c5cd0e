"""Turning loose files, folders and learning platforms' downloads into attempts."""
