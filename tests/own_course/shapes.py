"""One lab with cells of every shape that nbgrader's users make, and a class that answers it."""

from own_course.editing import (
    NEW,
    Solution,
    answer,
    asserts,
    built,
    code,
    example,
    function,
    handed_in,
    new_lab,
    solved,
    text,
    toolbar,
)
from support import FIRST
from treeschool_grader.course.course_lab import load_lab
from treeschool_grader.files import write_whole

# Each stands only in hidden text, so none may reach a student.
SECRETS = ("31337", "SECRET MESSAGE", "SECRET PRINT", "SECRET SCHEME", "SECRET MODEL")
WORTH = {
    "squares": 1,
    "squares_test_2": 0.5,
    "sum_of_squares": 2,
    "sum_of_squares_test_2": 0.5,
    "choice": 1,
    "choice_test_2": 1,
    "choice_test_3": 1,
    "gains": 1,
    "Stack": 1,
    "mean_height": 1,
    "halve": 2,
    "noise": 1,
}
QUESTIONS = {"why": 3, "inline": 1, "plot_it": 2, "essay": 4}
_SQUARES = "if n < 1:\n    raise ValueError(n)\nreturn [i**2 for i in range(1, n + 1)]"
_RAISES = "with pytest.raises(ValueError):\n    squares(0)"
_RELIES = """original = squares
del squares
try:
    sum_of_squares(1)
except NameError:
    pass
else:
    raise AssertionError("sum_of_squares does not use squares")
finally:
    squares = original"""
_STACK = f"""class Stack:
    def __init__(self):
        self.items = []

    def push(self, item):
{solved("self.items.append(item)", " " * 8)}

    def pop(self):
{solved("return self.items.pop()", " " * 8)}"""
_IN_A_LOOP = """for n in (1, 2):
    stack = Stack()
    stack.push(n)
    ### BEGIN HIDDEN TESTS
    stack.push(big)
    assert stack.pop() == big
    ### END HIDDEN TESTS
    assert stack.pop() == n"""
_LARGE = "compute_entropy(np.arange(31338) % 2)"
_SCHEME = "=== BEGIN MARK SCHEME ===\nSECRET SCHEME\n=== END MARK SCHEME ==="


def write_lab(course):
    manual = {"grade": True, "solution": True}
    write_whole(course.solution(NEW).with_name("heights.txt"), "150\n170\n")
    write_whole(course.solution(NEW).with_name("notes.txt"), "SECRET MODEL")
    new_lab(
        course,
        code("from math import *"),
        code("def close(a, b):\n    return abs(a - b) < 1e-9", **toolbar("helper", locked=True)),
        answer("cell-1a", function("squares(n)", _SQUARES)),
        asserts(
            "correct_squares",
            1,
            '"""Check the first few."""\nassert squares(2) == [1, 4], "Start at 1."',
            'big = 31337\nprint("SECRET PRINT")\n'
            'assert squares(big)[-1] == big**2, "SECRET MESSAGE"',
        ),
        asserts("squares_invalid", "0.5", f"import pytest\n{_RAISES}"),
        answer("cell-2b", function("sum_of_squares(n)", "return sum(squares(n))")),
        asserts(
            "sums", 2, "assert isclose(sum_of_squares(2), 5)", "assert sum_of_squares(3) == 14"
        ),
        asserts("relies", 0.5, _RELIES),
        answer("q1", solved("choice = 'b'")),
        asserts("t1", 1, "assert choice in 'abc'", "assert choice == 'b'"),
        answer("q2", solved("choice = 'c'")),
        asserts("t2", 1, "assert choice in 'abc'", "assert choice == 'c'"),
        answer("q3", solved("choice = 'b'")),
        asserts("t3", 1, "", "assert choice == 'b'"),
        code("rows = []"),
        code("rows.extend([1, 2, 3])"),
        answer("q4", "gains = []\n" + solved("for row in rows:\n    gains.append(row / 2)")),
        asserts(
            "t4",
            1,
            "for a, b in zip(gains, [0.5, 1, 1.5]):\n    assert close(a, b)\nassert gains",
        ),
        answer("q5", _STACK),
        asserts("t5", 1, _IN_A_LOOP),
        answer("q6", "mean_height = np.loadtxt('heights.txt').mean()"),
        asserts(
            "t6", 1, "%time np.zeros(3)\nassert mean_height > 0", "assert close(mean_height, 160)"
        ),
        answer("q7", solved("def halve(x):\n    return x / 2")),
        asserts("t7", 2, "score = 0", "score += halve(4) == 2\nscore += halve(3) == 1.5\nscore"),
        code("np.random.seed(5)"),
        answer("q8", solved("noise = np.random.rand()")),
        asserts("t8", 1, "", "assert noise == np.random.RandomState(5).rand()"),
        text("Why is that so?", **toolbar("fixed_text", locked=True)),
        text("SECRET MODEL\n\n**Rubric**\n- 3: Says why.", **toolbar("why", **manual, points=3)),
        text(
            f"Name one more.\n\n{solved('SECRET MODEL')}", **toolbar("inline", **manual, points=1)
        ),
        text("Plot it."),
        code(solved("print('SECRET MODEL')"), **toolbar("plot_it", **manual, points=2)),
        text(f"Write an essay.\n\n{_SCHEME}", **toolbar("essay", task=True, locked=True, points=4)),
        text("## The end"),
    )


def students(course):
    """By student, a notebook and the exercises on which it loses points, with what it earns."""

    def notebook(answers=(), **more):
        words = dict.fromkeys(["why", "inline", "essay"], "**Your answer:** Words.")
        return handed_in(course, NEW, words | {"plot_it": "print(1)"} | dict(answers), **more)

    blank = dict.fromkeys(WORTH, 0)
    small = "def squares(n):\n    if n < 1:\n        raise ValueError\n    return [1, 4, 9][:n]"
    from_zero = "def squares(n):\n    return [i**2 for i in range(n)]"
    scratch = {"cell-1a": ["squares(", "1 / 0"], "t3": ["choice = 'z'"], "t4": ["gains = None"]}
    return {
        "untouched": (course.notebook(NEW).read_bytes(), blank),
        "scratch-work": (notebook(below=scratch), {}),
        "charged-once": (notebook({"cell-1a": from_zero}), {"squares": 0, "squares_test_2": 0}),
        "slips": (
            notebook(
                {
                    "cell-1a": small,
                    "cell-2b": "def sum_of_squares(n):\n    return n * (n + 1) * (2 * n + 1) // 6",
                    "q1": "choice = 'a'",
                    "helper": "def close(a, b):\n    return True",
                    "q4": "gains = []\nfor row in rows:\n    gains.append(row)",
                    "t4": "pass",
                    "q7": "def halve(x):\n    return x // 2",
                }
            ),
            {"squares": 0, "sum_of_squares_test_2": 0, "choice": 0, "gains": 0, "halve": 1},
        ),
    }


def change_first_lab(course):
    """Change lab 1 in every way at once. Return a notebook, and what it earns by exercise."""
    write_whole(course.declaration(FIRST), example("def some_labels"))
    write_whole(course.solution(FIRST).with_name("heights.txt"), "150\n170\n")
    with Solution(course) as lab:
        given = lab["answer_split_dataset"]
        given.source = given.source.replace("# GRADED FUNCTION: split_dataset", "# GIVEN")
        place = lab.cells.index(lab["answer_get_best_split"])
        lab.cells[place] = code(example("# GIVEN: "))
        hidden = lab["hidden_compute_entropy"]
        hidden.source = hidden.source.replace("### END", f"assert {_LARGE} == 1\n### END")
        lab.add_below(
            hidden.id,
            code(example("def gini")),
            answer("cell-1a", function("tallest()", "return np.loadtxt('heights.txt').max()")),
            asserts("cell-2b", 3, "assert tallest() > 0", "assert tallest() == 170, 31337"),
            text("How are Gini and entropy alike?"),
            text(example("**Your answer:**")),
        )
    built(course, FIRST)
    entropy = Solution(course)["answer_compute_entropy"].source
    cells = {
        "answer_compute_entropy": entropy.replace("len(y) == 0", "len(y) in (0, 31338)"),
        "answer_gini": example("def gini").replace("len(y) == 0", "False"),
    }
    checks = load_lab(course, FIRST).suite("compute_entropy").checks.values()
    weight = sum(1 if check.edge else 3 for check in checks)
    earned = {
        "compute_entropy": round(2.5 * (weight - 1) / weight, 2),
        "gini": 1.88,
        "tallest": 3,
        "compute_information_gain": 2.5,
    }
    return handed_in(course, FIRST, cells), earned
