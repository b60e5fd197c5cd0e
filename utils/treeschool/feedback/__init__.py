"""Turning a finding into words, and words into text or HTML."""
