"""Hides the package of this name from the tests, and from the programs that they start.

jsonschema imports it if it can, which takes about two seconds, to check a format that no notebook
uses.
"""

raise ImportError("The tests leave out rfc3987_syntax.")
