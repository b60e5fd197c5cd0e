"""The autograder. This file imports nothing, because the sandbox's server starts through it."""
