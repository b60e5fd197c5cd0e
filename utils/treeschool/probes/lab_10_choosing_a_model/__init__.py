"""Lab 10's probes and public rules."""
