"""Reading the public interface, in the same way for the release and for today's code."""

import ast
import inspect
import json
import re
import subprocess
import sys
from functools import reduce


def commands():
    """Each command in `--help`, with the flags in its own."""

    def section(title, *command):
        call = [sys.executable, "-m", "treeschool_grader", *command, "--help"]
        return subprocess.check_output(call, encoding="utf-8").partition(f"\n{title}:")[2]

    return {
        name: re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+)", section("Options", name))
        for name in re.findall(r"(?m)^  (\w[\w-]*)", section("Commands"))
    }


def imported(path):
    """What `module:name.attribute` means after `from module import name`."""
    module, _, names = path.partition(":")
    name, *attributes = names.split(".")
    # With `fromlist`, a name may be a submodule that nothing has imported yet.
    return reduce(getattr, [name, *attributes], __import__(module, fromlist=[name]))


def parameters(thing):
    """The name, kind and default of each parameter; None for what cannot be called."""
    if not callable(thing):
        return None
    listed = inspect.signature(thing).parameters.values()
    return [[each.name, each.kind.name, _default(each)] for each in listed]


def _default(parameter):
    if parameter.default is parameter.empty:
        return None
    try:
        return json.dumps(parameter.default)
    except TypeError:
        return "an object"


def exercise_signatures(path):
    """The `def` line of each exercise in a notebook."""
    found = {}
    for cell in json.loads(path.read_bytes())["cells"]:
        source = "".join(cell["source"])
        if graded := re.search(r"(?m)^# GRADED FUNCTION: (\w+)", source):
            for node in ast.parse(source).body:
                if isinstance(node, ast.FunctionDef) and node.name == graded[1]:
                    found[node.name] = f"{node.name}({ast.unparse(node.args)})"
    return found
