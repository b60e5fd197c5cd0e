"""Clues to mistakes that nobody listed. They come from public cases, and never change points."""
