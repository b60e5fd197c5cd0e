"""Commands that change who is who, and when they handed in."""
