"""Lab 14's probes and public rules: for estimators, for model files and for the project."""
