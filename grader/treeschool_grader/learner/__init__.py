"""Studying on your own: your copy of the labs, and your progress through them."""
