"""Habits that only add text, and so fit any answer of any lab. `$f` is the answer's name.

Each has names of its own, so that any of them can share a notebook.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from importlib.util import find_spec

import numpy as np

from .draft import Cells, Draft, Extra


@dataclass(frozen=True)
class Recipe:
    """`fact` is what the answer relies on. The places are those of `Answer` and `Draft`.

    costly  slow at each call, so it is kept out of answers that others call in their loops
    """

    fact: str = ""
    top: Sequence[str | Extra] = ()
    before: Sequence[str | Extra] = ()
    above: str = ""
    decorator: str = ""
    opening: str = ""
    below: str = ""
    between: Sequence[str | Extra] = ()
    after: Sequence[str | Extra] = ()
    end: Sequence[str | Extra] = ()
    files: Mapping[str, str] = field(default_factory=dict)
    costly: bool = False
    out_of_order: bool = False

    def __call__(self, draft: Draft) -> bool:
        answer = draft.pick(lambda answer: not (self.costly and draft.callers(answer)))
        if answer is None:
            return False
        name = answer.name

        def filled(cells: Sequence[str | Extra]) -> Cells:
            return [cell.replace("$f", name) if isinstance(cell, str) else cell for cell in cells]

        draft.top += filled(self.top)
        draft.end += filled(self.end)
        draft.files |= self.files
        answer.before += filled(self.before)
        answer.between += filled(self.between)
        answer.after += filled(self.after)
        for place, text in [
            (answer.above, self.above),
            (answer.decorators, self.decorator),
            (answer.opening, self.opening),
            (answer.below, self.below),
        ]:
            if text:
                place.append(text.replace("$f", name))
        if self.fact:
            answer.depend_on(self.fact.replace("$f", name))
        answer.out_of_order |= self.out_of_order
        return True


_FOURTH_DRAW = int(np.random.default_rng(5).random(4)[3] * 1e6)
_WRAPPER = """\
def {name}(function):
{wraps}    def wrapper(*args, **kwargs):
        {name}_depth.append(1)
        try:
            return function(*args, **kwargs)
        finally:
            {name}_depth.pop()
    return wrapper

{name}_depth = []"""

SHADOWING = {
    "builtin shadowed at the end": Recipe(
        "max(1, 2) + sum([1]) + min(0, 1) + len([]) == 3",
        end=["max = 7\nsum = 0", "min, len = 1, 10"],
    ),
    "builtin shadowed, then deleted": Recipe(
        "sum([1, 2]) == 3", before=["sum = 0\nfor mark in [3, 4]:\n    sum += mark", "del sum"]
    ),
    "builtin shadowed, then restored": Recipe(
        "abs(-2) == 2", before=["abs = 0.5", "from builtins import abs"]
    ),
    "builtin shadowed on purpose": Recipe("filter == 'all'", before=["filter = 'all'"]),
    "import shadowed at the end": Recipe("np.sqrt(4) == 2", end=["n, p = 10, 0.5\nnp = n * p"]),
    "import shadowed, then repeated": Recipe(
        "comb(4, 2) == 6", top=["from math import comb", "comb = 3"], above="from math import comb"
    ),
    "one name imported twice": Recipe(
        "hypot([3], [4])[0] == 5",
        top=["from math import hypot"],
        before=["from numpy import hypot"],
        after=["from math import hypot"],
    ),
    "star import": Recipe("fmean([1, 3]) == 2", top=["from statistics import *"]),
    "import with a fallback": Recipe(
        "quick_gcd(4, 6) == 2",
        before=[
            "try:\n    from not_installed_here import gcd as quick_gcd\n"
            "except ImportError:\n    from math import gcd as quick_gcd"
        ],
    ),
    "helper deleted after the check": Recipe(
        "thrice(2) == 6", before=["thrice = lambda v: 3 * v"], after=["del thrice"]
    ),
    "reset at the end": Recipe("KEPT == 1", before=["KEPT = 1"], end=["%reset -f"]),
}

CONSTANTS = {
    "constant changed after the check": Recipe("BASE == 2", top=["BASE = 2"], after=["BASE = 10"]),
    "constant mended before the check": Recipe(
        "TINY < 1e-6", above="TINY = 0.1", between=["TINY = 1e-12"]
    ),
    "constant reused as a loop variable": Recipe(
        "STRIDE == 1", before=["STRIDE = 1"], after=["for STRIDE in (2, 3):\n    print(STRIDE)"]
    ),
    "constant built up in a loop": Recipe(
        "TALLY == 6", top=["TALLY = 0"], before=["for part in (1, 2, 3):\n    TALLY += part"]
    ),
    "constant set in a branch": Recipe(
        "PACE == 'careful'",
        top=["HURRY = False"],
        before=["PACE = 'careful'\nif HURRY:\n    PACE = 'quick'"],
    ),
    "constant kept in a closure": Recipe(
        "add_shift(1) == 3",
        before=["SHIFT = 2\nadd_shift = (lambda by: lambda v: v + by)(SHIFT)", "SHIFT = 50"],
    ),
    "constant from unpacking and a walrus": Recipe(
        "(LOWEST, OTHERS, SPAN) == (0, [1, 2], 3)",
        before=["LOWEST, *OTHERS = range(3)\nprint(SPAN := 3)"],
    ),
    "constant from the last output": Recipe("SEEN == 42", before=["6 * 7", "SEEN = _"]),
    "constant from a used generator": Recipe(
        f"int(LUCKY * 1e6) == {_FOURTH_DRAW}",
        top=["dice = np.random.default_rng(5)", "print(dice.random(3))"],
        before=["LUCKY = dice.random()"],
    ),
    "constant set through globals()": Recipe("KNOB == 4", before=["globals().update({'KNOB': 4})"]),
    "constant under a main guard": Recipe(
        "IN_MAIN == 1", before=["if __name__ == '__main__':\n    IN_MAIN = 1"]
    ),
}

MUTATION = {
    "list filled in another cell": Recipe(
        "STEPS == [1, 2]",
        top=["STEPS = []"],
        before=["STEPS.append(1)\nSTEPS.extend([2])"],
        after=["STEPS.clear()"],
    ),
    "dict changed before and after": Recipe(
        "OPTIONS['base'] == 2",
        top=["OPTIONS = {'base': 10}"],
        between=["OPTIONS['base'] = 2"],
        after=["OPTIONS.update(base=3)"],
    ),
    "array changed through a view": Recipe(
        "LOOKUP[1] == 5",
        top=["LOOKUP = np.zeros(3)"],
        before=["tail_of = LOOKUP[1:]\ntail_of += 5"],
    ),
    "dict changed through an alias": Recipe(
        "PREFS.get('on')", top=["PREFS = {}"], before=["my_prefs = PREFS", "my_prefs['on'] = True"]
    ),
    "list changed by a function": Recipe(
        "BASKET == [7]",
        top=["BASKET = []\n\ndef put_in(items):\n    items.append(7)"],
        before=["put_in(BASKET)"],
    ),
    "function attribute": Recipe(opening="$f.calls += 1", below="$f.calls = 0"),
    "global counter": Recipe(opening="global N_CALLS\nN_CALLS += 1", between=["N_CALLS = 0"]),
    "patched Node": Recipe(
        "Node(value=3).doubled() == 6",
        before=["from treeschool import Node\n\nNode.doubled = lambda self: 2 * self.value"],
    ),
    "patched module": Recipe(
        "np.halved(4) == 2", before=["setattr(np, 'halved', lambda v: v / 2)"]
    ),
    "set-up function": Recipe(
        "READY == 'yes'",
        top=["def set_up(state):\n    global READY\n    READY = state"],
        before=["set_up('yes')"],
        after=["set_up('no')"],
    ),
    "registry": Recipe(
        "RULES['negate'](1) == -1",
        top=["RULES = {}\n\ndef register(rule):\n    RULES[rule.__name__] = rule\n    return rule"],
        before=["@register\ndef negate(v):\n    return -v"],
    ),
    "settings object": Recipe(
        "my_setup.depth == 3",
        top=[
            "import dataclasses\n\n@dataclasses.dataclass\nclass MySetup:\n    depth: 'int' = 1",
            "my_setup = MySetup()",
        ],
        before=["my_setup.depth = 3"],
        after=["my_setup.depth = 9"],
    ),
    "library model tuned in another cell": Recipe(
        "my_ridge.alpha == 3",
        top=["from sklearn.linear_model import Ridge\n\nmy_ridge = Ridge()"],
        before=["my_ridge.set_params(alpha=3)"],
    ),
    "decorator": Recipe(
        "traced_depth", top=[_WRAPPER.format(name="traced", wraps="")], decorator="@traced"
    ),
    "wrapped in a later cell": Recipe(
        "watched_depth",
        top=[
            "import functools\n\n"
            + _WRAPPER.format(name="watched", wraps="    @functools.wraps(function)\n")
        ],
        between=["$f = watched($f)"],
    ),
}

HELPERS = {
    "helpers in other cells": Recipe(
        "twice_over(1) == 4",
        top=["def twice_over(v):\n    return once_over(once_over(v))"],
        between=["def once_over(v):\n    return 2 * v"],
    ),
    "helper rewritten after the check": Recipe(
        "nudge(1) == 2",
        before=["def nudge(v):\n    return v + 1"],
        after=["def nudge(v, by):\n    return v + by"],
    ),
    "alias of an old helper": Recipe(
        "first_try(3) == 9",
        before=["def power_up(v):\n    return v**2", "first_try = power_up"],
        between=["def power_up(v):\n    return v**3"],
    ),
    "cached helper": Recipe(
        "fib(10) == 55",
        before=[
            "from functools import lru_cache\n\n@lru_cache(None)\n"
            "def fib(k):\n    return k if k < 2 else fib(k - 1) + fib(k - 2)"
        ],
    ),
    "module handed in": Recipe(
        "plus_one(1) == 2",
        top=["from helpers import plus_one"],
        files={"helpers.py": "def plus_one(v):\n    return v + 1\n"},
    ),
    "package handed in": Recipe(
        "mytools.sums.minus_one(1) == 0",
        before=["import mytools.sums"],
        files={
            "mytools/__init__.py": "ONE = 1\n",
            "mytools/sums.py": "from . import ONE\n\n\ndef minus_one(v):\n    return v - ONE\n",
        },
    ),
    "script handed in, and %run": Recipe(
        "FROM_SCRIPT == 8", before=["%run common.py"], files={"common.py": "FROM_SCRIPT = 8\n"}
    ),
    "data file handed in": Recipe(
        "MY_NUMBERS[1] == 2",
        before=["MY_NUMBERS = np.loadtxt('numbers.txt')"],
        files={"numbers.txt": "1 2 3\n"},
    ),
    "module from %%writefile": Recipe(
        "my_utils.squared(3) == 9",
        top=["%%writefile my_utils.py\ndef squared(v):\n    return v * v"],
        before=["import my_utils"],
    ),
    "file written, then read": Recipe(
        "STORED['k'] == 2",
        top=["import json\n\nwith open('kept.json', 'w') as kept:\n    json.dump({'k': 2}, kept)"],
        before=["with open('kept.json') as kept:\n    STORED = json.load(kept)"],
    ),
}

JUPYTER = {
    "%time": Recipe("0.69 < LN2 < 0.7", before=["%time LN2 = np.log(2)"]),
    "%%time": Recipe("TIMED == 10", before=["%%time\nTIMED = 4 + 6"]),
    "%%capture": Recipe("QUIET == 1", before=["%%capture hushed\nprint('hush')\nQUIET = 1"]),
    "%timeit": Recipe(
        "UNTIMED == 1",
        before=["UNTIMED = 1\n%timeit -n 1 -r 1 sorted([2, 1])", "%%timeit -n 1 -r 1\nUNTIMED = 2"],
    ),
    "%matplotlib inline": Recipe(
        "DRAWN == 2",
        before=[
            "%matplotlib inline\nimport matplotlib.pyplot as plt\n\n"
            "plt.plot([0, 1])\nplt.show()\nDRAWN = 2"
        ],
    ),
    "%autoreload": Recipe("LOADED == 1", top=["%load_ext autoreload\n%autoreload 2\nLOADED = 1"]),
    "!echo": Recipe("ECHOED == 1", above="!echo starting\nECHOED = 1"),
    "display and help": Recipe("SHOWN == 3", before=["divmod?", "display([1, 2])\nSHOWN = 3"]),
    "pasted prompts": Recipe(
        "pasted(PASTED) == 6",
        before=[">>> PASTED = 3\n>>> def pasted(v):\n...     return 2 * v"],
    ),
    "indented cell": Recipe("INDENTED == 2", before=["    INDENTED = 1\n    INDENTED += 1"]),
    "top-level await": Recipe(
        "AWAITED == 5", before=["import asyncio\n\nAWAITED = await asyncio.sleep(0, 5)"]
    ),
    "names in other scripts": Recipe("底数 * η == 1", before=["底数, η = 2, 0.5  # 熵的底数"]),
}

ACCIDENTS = {
    "error part-way through a cell": Recipe(
        "HALFWAY == 1", before=["HALFWAY = 1\nprint(not_defined_yet)\nHALFWAY = 2"]
    ),
    "error part-way through a loop": Recipe(
        "SO_FAR == [1, 2]",
        before=["SO_FAR = []\nfor divisor in (2, 1, 0, 2):\n    SO_FAR.append(2 // divisor)"],
    ),
    "failed assertion": Recipe(
        "TRUSTED == 1", top=["TRUSTED = 1"], before=["assert TRUSTED == 2\nTRUSTED = 0"]
    ),
    "syntax error": Recipe(
        "PARSED == 1", before=["PARSED = 1", "PARSED = 2\nprint 'done'", "ask Ada about this!"]
    ),
    "missing library": Recipe(
        "factorial(3) == 6",
        top=["from math import factorial\nimport not_installed_here\nfactorial = None"],
    ),
    "missing file": Recipe(
        "SOURCE == 'none'", before=["SOURCE = 'none'", "SOURCE = open('my_table.csv').read()"]
    ),
    "input()": Recipe("WHO == 'Ada'", before=["WHO = 'Ada'\nWHO = input('Name? ')"]),
    "sys.exit()": Recipe(
        "STOPPED == 1", before=["import sys\n\nSTOPPED = 1\nsys.exit()\nSTOPPED = 2"]
    ),
    "endless recursion in scratch": Recipe(
        "SURVIVED == 1", before=["def down(k):\n    return down(k - 1)\n\nSURVIVED = 1\ndown(3)"]
    ),
    "slow scratch": Recipe(before=[Extra("import time\n\ntime.sleep(60)  # a long experiment")]),
    "endless loop at the end": Recipe(end=[Extra("while True:\n    pass")]),
    "code in text cells": Recipe(
        "NOTED == 1",
        before=["NOTED = 1", Extra("NOTED = 2", "markdown"), Extra("NOTED = 3", "raw")],
    ),
}

INSIDE_THE_ANSWER = {
    "prints": Recipe(opening="print('in $f', [[1], [2]])"),
    "floods of printing": Recipe(opening="print('[[0, 1], [1, 0]] ' * 100)", costly=True),
    "warnings and logging": Recipe(
        top=["import logging\nimport warnings"],
        opening="warnings.warn('to do: tidy up')\nlogging.warning('in $f')",
        costly=True,
    ),
    "tqdm": Recipe(
        "list(tqdm(range(2))) == [0, 1]",
        top=["from tqdm import tqdm"],
        costly=True,
        out_of_order=find_spec("tqdm") is None,  # not one of the course's requirements
    ),
    "ThreadPool": Recipe(
        "mapped == ['1', '2']",
        top=["from multiprocessing.pool import ThreadPool"],
        opening="with ThreadPool(2) as my_pool:\n    mapped = my_pool.map(str, [1, 2])",
        costly=True,
    ),
    "executor made once": Recipe(
        "EXECUTOR.submit(pow, 2, 3).result() == 8",
        top=["from concurrent.futures import ThreadPoolExecutor\nEXECUTOR = ThreadPoolExecutor(2)"],
        after=["EXECUTOR.shutdown()"],
        costly=True,
    ),
    "library imported in the answer": Recipe(
        "callable(commonest)", opening="from scipy.stats import mode as commonest"
    ),
    "library that loads lazily": Recipe("scipy.special.expit(0) == 0.5", top=["import scipy"]),
    "two submodules imported": Recipe(
        "xml.dom.Node.TEXT_NODE == 3 and xml.sax.parse",
        top=["import xml.dom"],
        before=["import xml.sax"],
    ),
}

OUT_OF_ORDER = {
    "helper below the check": Recipe(
        "late_helper() == 1", end=["def late_helper():\n    return 1"], out_of_order=True
    ),
    "import below the check": Recipe(
        "operator.neg(1) == -1", after=["import operator"], out_of_order=True
    ),
    "constants in the wrong order": Recipe(
        "SECOND == 2", before=["SECOND = FIRST + 1", "FIRST = 1"], out_of_order=True
    ),
}

RECIPES = (
    SHADOWING
    | CONSTANTS
    | MUTATION
    | HELPERS
    | JUPYTER
    | ACCIDENTS
    | INSIDE_THE_ANSWER
    | OUT_OF_ORDER
)
