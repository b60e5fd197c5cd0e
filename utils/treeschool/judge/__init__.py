"""Deciding which tries to make of an answer, and what their outcomes earn."""
