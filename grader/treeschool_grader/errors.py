"""Errors whose message is all that a user needs to see."""


class UsageError(Exception):
    """A wrong call or a bad input file. The command exits with status 2."""


class GraderError(Exception):
    """The grader itself could not do its work. The command exits with status 1."""
