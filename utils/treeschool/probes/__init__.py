"""Probes, which call an answer and observe it, and rules, which judge the observations.

This package goes to students, so it holds no answers.
"""
