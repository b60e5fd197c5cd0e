"""Notebooks with right answers and one ordinary habit each. All of them must earn everything."""

import json
from dataclasses import dataclass, field

from support import FIRST, sitting

PRUNING, LAST = "05_pruning", "10_choosing_a_model"
ENTROPY = "compute_entropy"
SHARES = "shares = [c / len(y) for c in np.bincount(y) if c]\n"
IN_BITS = SHARES + "return sum(-p * np.log2(p) for p in shares)"
BY_LIBRARY = "if len(y) == 0:\n    return 0.0\nreturn scipy.stats.entropy(np.bincount(y), base=2)"
HELPERS = "import numpy as np\ndef H(y):\n    " + IN_BITS.replace("\n", "\n    ")


@dataclass
class Habit:
    """`answers` go between the markers. `above` and `below` add cells by another cell's id."""

    lab: str = FIRST
    answers: dict[str, str] = field(default_factory=dict)
    above: dict[str, list[str]] = field(default_factory=dict)
    below: dict[str, list[str]] = field(default_factory=dict)
    edits: dict[str, str] = field(default_factory=dict)
    last: list[str] = field(default_factory=list)
    files: dict[str, str] = field(default_factory=dict)
    printed: list[str] = field(default_factory=list)

    def handed_in(self):
        lab = sitting(self.lab)
        answers = {name: lab.cell(name, text) for name, text in self.answers.items()}
        notebook, cells, unused = json.loads(lab.notebook(answers)), [], set(self.edits)
        assert {*self.above, *self.below} <= {cell["id"] for cell in notebook["cells"]}
        for cell in notebook["cells"]:
            cell["source"] = "".join(cell["source"])
            for old in [old for old in unused if old in cell["source"]]:
                cell["source"] = cell["source"].replace(old, self.edits[old])
                unused.remove(old)
            cells += [*map(code, self.above.get(cell["id"], [])), cell]
            cells += map(code, self.below.get(cell["id"], []))
        assert not unused
        notebook["cells"] = [*cells, *map(code, self.last), code("pass", self.printed)]
        return {f"{self.lab}.ipynb": json.dumps(notebook), **self.files}


def code(source, printed=()):
    outputs = [{"output_type": "stream", "name": "stdout", "text": printed}] if printed else []
    cell = {"cell_type": "code", "source": source, "metadata": {}}
    return cell | {"outputs": outputs, "execution_count": None}


def entropy(answer, *above, **more):
    return Habit(answers={ENTROPY: answer}, above={f"answer_{ENTROPY}": list(above)}, **more)


def capstone(answer, *above):
    return Habit(LAST, {"fit_predict": answer}, {"answer_fit_predict": list(above)})


def through_own_helper(name):
    """The model answer, moved into a helper named `_prune` in the same cell."""
    model = sitting(PRUNING).lab.exercises[name]
    return model.replace(f"def {name}(", "def _prune(") + (
        f"\n\n\ndef {name}(*args, **kwargs):\n    return _prune(*args, **kwargs)"
    )


def habits():
    in_base = SHARES + "return sum(-p * np.log(p) for p in shares) / "
    pruning = sitting(PRUNING).lab.exercises
    return {
        "max-rebound": Habit(PRUNING, last=["max = 7"]),
        "sum-rebound": entropy(IN_BITS, last=["sum = 0"]),
        "product-rebound": Habit(LAST, last=["product = 3 * 4"]),
        "sum-deleted": entropy(IN_BITS, "sum = 0", "del sum"),
        "two-submodules": entropy(BY_LIBRARY, "import scipy.stats\nimport scipy.special"),
        "lazy-submodule": entropy(BY_LIBRARY, "import scipy"),
        "import-inside": entropy("import scipy.stats\n" + BY_LIBRARY),
        "timed-constant": entropy(in_base + "LN2", "%time LN2 = np.log(2)"),
        "pasted-prompts": entropy(in_base + "LN2", ">>> import math\n>>> LN2 = math.log(2)"),
        "constant-changed": entropy(
            in_base + "np.log(BASE)",
            "BASE = 2",
            edits={f"check({ENTROPY})": f"check({ENTROPY})  # passes!"},
            last=["BASE = 10"],
        ),
        "given-name-reused": Habit(
            "02_growing_trees",
            above={"answer_best_threshold": ["SIGNS = []", "SIGNS.append(1)"]},
            edits={
                "def best_threshold(x, y):": "def best_threshold(x, y):\n    operator.neg(SIGNS[0])"
            },
            last=["import operator", "def compute_entropy(model):\n    return model.predict()"],
        ),
        "counts-its-calls": entropy(
            f"{ENTROPY}.calls += 1\n{IN_BITS}",
            below={f"answer_{ENTROPY}": [f"{ENTROPY}.calls = 0"]},
        ),
        "method-added": Habit(
            PRUNING,
            above={
                "answer_prune_pessimistic": ["Node.errors = lambda n: n.n_rows - max(n.counts)"]
            },
            edits={"return node.n_rows - max(node.counts)": "return node.errors()"},
            answers={"prune_pessimistic": "tree.errors()\nreturn the_model(tree)"},
            below={
                "answer_prune_pessimistic": [
                    pruning["prune_pessimistic"].replace("prune_pessimistic", "the_model")
                ]
            },
        ),
        "two-helpers-one-name": Habit(
            PRUNING,
            edits={
                pruning[name]: through_own_helper(name)
                for name in ("prune_pessimistic", "prune_critical_value")
            },
        ),
        "given-edited": Habit(
            LAST,
            {
                "fit_predict": "trees = [tree(X_train, y_train, X_test, n) for n in range(30)]\n"
                "return np.mean(trees, axis=0)"
            },
            {
                "answer_fit_predict": [
                    "def tree(X, y, X_test, seed):\n"
                    "    rows = np.random.default_rng(seed).integers(0, len(y), len(y))\n"
                    "    return single_tree(X[rows], y[rows], X_test, 4, verbose=False)"
                ]
            },
            edits={"max_depth=100, min_rows=2):": "max_depth=100, min_rows=2, verbose=True):"},
        ),
        "settings-set-above": capstone(
            "return model.fit(X_train, y_train).predict(X_test)",
            "model = XGBRegressor(n_estimators=1, n_jobs=1)",
            "model.set_params(n_estimators=60, max_depth=2, learning_rate=0.1)",
        ),
        "best-of-a-search": capstone(
            "return booster(X_train, y_train, X_test, **BEST)",
            "grid = {'learning_rate': [0.1], 'max_depth': [2, 3]}\n"
            "folds = k_fold_indices(300, 3, np.random.default_rng(0))\n"
            "ranking = cross_validated_search(booster, grid, X_hard, y_hard, folds, rmse)",
            "BEST = ranking[0][0]",
        ),
        "own-predict": capstone(
            "model = XGBRegressor(max_depth=2, n_estimators=20).fit(X_train, y_train)\n"
            "return predict(model, X_test)",
            "def predict(model, X):\n    return model.predict(X)",
        ),
        "helper-file": entropy(
            "return H(y)", "from helpers import H", files={"helpers.py": HELPERS}
        ),
        "helper-package": entropy(
            "return H(y)", "from mine.bits import H", files={"mine/bits.py": HELPERS}
        ),
        "run-script": entropy("return H(y)", "%run helpers.py", files={"helpers.py": HELPERS}),
        "writefile": entropy(
            "return H(y)", f"%%writefile helpers.py\n{HELPERS}", "from helpers import H"
        ),
        "tqdm": entropy(IN_BITS.replace("in shares", "in tqdm(shares)"), "from tqdm import tqdm"),
        "tqdm-notebook": entropy(
            IN_BITS.replace("in shares", "in tqdm(shares)"), "from tqdm.notebook import tqdm"
        ),
        "thread-pool": entropy(
            SHARES + "with ThreadPool(2) as pool:\n"
            "    return sum(pool.map(lambda p: -p * np.log2(p), shares))",
            "from multiprocessing.pool import ThreadPool",
        ),
        "printed-lists": Habit(printed=["[[1], [2], [3], [4], [5], [6]]\n"] * 340_000),
    }


def obstacles():
    """Right answers that the grader cannot run, with what the student and instructor are told."""
    return {
        "missing-library": (
            entropy("nowhere.go()\n" + IN_BITS, "import nowhere"),
            "import nowhere",
        ),
        "missing-inside": (entropy("import nowhere\n" + IN_BITS), "No module named 'nowhere'"),
        "missing-helper": (entropy("return H(y)", "from helpers import H"), "helpers"),
        "missing-script": (entropy("return H(y)", "%run helpers.py"), "helpers.py"),
        "missing-data": (
            entropy(f"{IN_BITS} * SCALE", "SCALE = 0", "SCALE = float(open('scale.txt').read())"),
            "scale.txt",
        ),
        "asks-for-input": (entropy(f"{IN_BITS} * SCALE", "SCALE = float(input())"), "EOFError"),
        "process-pool": (
            entropy(
                "with Pool(2) as pool:\n    pool.map(abs, [1])\n" + IN_BITS,
                "from multiprocessing import Pool",
            ),
            "PermissionError",
        ),
    }
