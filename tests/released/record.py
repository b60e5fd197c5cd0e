"""Makes the fixtures beside this file, by running the released commit 3fd2fc3.

    git worktree add ../released 3fd2fc3
    PYTHONPATH=../released/utils:../released/grader python tests/released/record.py

They stand for what users already have, so never make them again to get a test to pass. This is the
only file here that imports the release's internals, and it runs under no other commit.

stored.tar.xz
    course/    a course from `init`, with its solutions' outputs cut down to their text. Made-up
               students were graded from a Blackboard download, and marked through nbgrader's API
    solved/    each lab as a student hands it in, with the model answers
    printed/   what `export` wrote, and what `grade --json` printed for each graded lab
interface.json
    the commands, what the lessons and the manual import, the exercises,
    and the names of checks and mistakes
"""

import ast
import importlib
import inspect
import json
import subprocess
import sys
import tarfile
import tempfile
import zipfile
from pathlib import Path

from nbgrader.api import Gradebook

HERE = Path(__file__).parent
sys.path.insert(0, str(HERE.parent))

from released.reading import commands, exercise_signatures, imported, parameters  # noqa: E402

SETTINGS = """\
format = 1
time_zone = "Europe/Berlin"

[due]
01_entropy = 2026-03-01 23:59:00
02_growing_trees = 2026-03-15

[late]
percent_per_day = 10
max_percent = 50
grace_minutes = 15

[[extensions]]
student = "extended"
lab = "01_entropy"
days = 3
"""
STUDENTS = ("right", "late", "extended", "wrong", "unreadable", "helped", "absent")
# For each graded lab: a time before its deadline, and one in the second day after it.
TIMES = {
    "01_entropy": ("2026-03-01-20-00-00", "2026-03-03-09-30-00"),
    "02_growing_trees": ("2026-03-15-20-00-00", "2026-03-17-09-30-00"),
}


def treeschool(folder, *arguments):
    command = [sys.executable, "-m", "treeschool_grader", *map(str, arguments)]
    return subprocess.check_output(command, cwd=folder, encoding="utf-8")


def strip_pictures(path):
    notebook = json.loads(path.read_bytes())
    for cell in notebook["cells"]:
        for output in cell.get("outputs", ()):
            if "data" in output:
                output["data"] = {"text/plain": output["data"].get("text/plain", "")}
    path.write_text(json.dumps(notebook, indent=1, ensure_ascii=False) + "\n", encoding="utf-8")


def write_download(path, lab, sitting):
    on_time, late = TIMES[lab]
    right = sitting.notebook(written="A made-up answer, in words.")
    first, *_, last = sitting.mistakes
    slips = {name: sitting.slip(name, sitting.mistakes[name][0].name) for name in (first, last)}
    helped = json.loads(right)
    scratch = {"cell_type": "code", "id": "scratch", "metadata": {}, "outputs": []}
    scratch |= {"execution_count": None, "source": "from helpers import shout\n\nshout('done')"}
    helped["cells"].append(scratch)
    files = [
        ("right", on_time, f"{lab}.ipynb", right),
        ("late", late, f"{lab}.ipynb", right),
        ("extended", late, "Copy of lab.ipynb", right),
        ("wrong", on_time, f"{lab}.ipynb", sitting.notebook(slips, written="A made-up guess.")),
        ("unreadable", on_time, f"{lab}.ipynb", right[:2000]),
        ("helped", on_time, f"{lab}.ipynb", json.dumps(helped)),
        ("helped", on_time, "helpers.py", "def shout(text):\n    print(text.upper())\n"),
    ]
    with zipfile.ZipFile(path, "w") as download:
        for student, time, name, content in files:
            download.writestr(f"Lab_{student}_attempt_{time}_{name}", content)


def mark(course, lab, exercise):
    """As formgrader does. The student `extended` is left waiting for a mark."""
    marks = [
        ("right", "written", 2, 0.5, "Clear, and with an example."),
        ("right", f"hidden_{exercise}", None, 1, "Neat: très bien."),
        ("late", "written", 1.5, None, "Say why."),
        ("wrong", "written", 0, None, "Not so."),
        ("wrong", f"hidden_{exercise}", 1.25, 0.25, "The right idea."),
        ("helped", "written", 1, None, None),
        ("helped", f"hidden_{exercise}", 2, None, "Hard to follow."),
    ]
    with Gradebook(f"sqlite:///{course / 'gradebook.db'}", "treeschool") as book:
        for student, cell, points, extra, comment in marks:
            grade = book.find_grade(cell, lab, lab, student)
            grade.manual_score, grade.extra_credit, grade.needs_manual_grade = points, extra, False
            answer = cell.replace("hidden_", "answer_")
            book.find_comment(answer, lab, lab, student).manual_comment = comment
        book.db.commit()


def record_stored(folder):
    from treeschool_grader.course import Course
    from treeschool_grader.made_up import Sitting

    root, solved, printed = (folder / name for name in ("course", "solved", "printed"))
    treeschool(folder, "init", root)
    solved.mkdir()
    printed.mkdir()
    (root / "course.toml").write_text(SETTINGS)
    roster = folder / "roster.csv"
    roster.write_text("".join(f"{s},Madeup {s.title()},{s}@example.org\n" for s in STUDENTS))
    course = Course(root)
    for lab in course.labs():
        strip_pictures(course.solution(lab))
        sitting = Sitting(course, lab)
        (solved / f"{lab}.ipynb").write_bytes(sitting.notebook(written="A made-up answer."))
        if lab in TIMES:
            write_download(folder / "download.zip", lab, sitting)
            treeschool(root, "grade", lab, "../download.zip", "--roster", "../roster.csv")
            mark(root, lab, next(iter(sitting.mistakes)))
            summary = treeschool(root, "grade", lab, "--json")
            (printed / f"{lab}.json").write_text(summary.replace(f"{folder}/", ""))
    treeschool(root, "export", *TIMES, "--to", "csv", "--out", printed / "grades.csv")

    def anonymous(entry):
        return entry.replace(uid=0, gid=0, uname="", gname="", deep=False)

    with tarfile.open(HERE / "stored.tar.xz", "w:xz") as archive:
        for part in (root, solved, printed):
            archive.add(part, part.name, filter=anonymous)


def used_by_lesson(path):
    """What a lesson imports from Treeschool, and what it takes from the modules among those."""
    cells = json.loads(path.read_bytes())["cells"]
    code = "\n".join("".join(cell["source"]) for cell in cells if cell["cell_type"] == "code")
    nodes = list(ast.walk(ast.parse(code)))
    names = {
        alias.asname or alias.name: f"{node.module}:{alias.name}"
        for node in nodes
        if isinstance(node, ast.ImportFrom) and node.module.startswith("treeschool")
        for alias in node.names
    }
    yield from names.values()
    for node in nodes:
        if isinstance(node, ast.Attribute) and getattr(node.value, "id", None) in names:
            yield f"{names[node.value.id]}.{node.attr}"


def public_names(checkout):
    names = {"treeschool_grader.nbgrader_settings:configure"}
    for path in checkout.glob("solutions/*/*.ipynb"):
        names.update(used_by_lesson(path))
    packages = "treeschool treeschool.data treeschool.plots treeschool_reference"
    for module in [*packages.split(), "treeschool_grader.declare"]:
        names.update(f"{module}:{name}" for name in importlib.import_module(module).__all__)
    names.remove("treeschool_grader.declare:Lab")  # Only contributors were shown it.
    for name in [name for name in names if inspect.isclass(imported(name))]:
        members = vars(imported(name)).items()
        names.update(
            f"{name}.{member}"
            for member, value in members
            if member[0] != "_" and (inspect.isfunction(value) or isinstance(value, property))
        )
    return sorted(names)


def record_interface(checkout):
    labs = sorted(path.name for path in (checkout / "solutions").iterdir())
    interface = {
        "commands": commands(),
        "imports": {name: parameters(imported(name)) for name in public_names(checkout)},
        "exercises": {},
    }
    for lab in labs:
        signatures = exercise_signatures(checkout / "notebooks" / lab / f"{lab}.ipynb")
        for exercise in imported(f"treeschool_grader.labs.lab_{lab}:LAB").exercises:
            interface["exercises"][exercise.name] = {
                "lab": lab,
                "signature": signatures[exercise.name],
                "checks": [check.name for check in exercise.checks],
                "mistakes": list(dict.fromkeys(mistake.name for mistake in exercise.mistakes)),
            }
    # One line an entry, so that it can be searched.
    sections = [
        f'"{title}": {{\n'
        + ",\n".join(f" {json.dumps(name)}: {json.dumps(entry)}" for name, entry in part.items())
        + "\n}"
        for title, part in interface.items()
    ]
    (HERE / "interface.json").write_text("{" + ",\n".join(sections) + "}\n")


if __name__ == "__main__":
    checkout = Path(importlib.import_module("treeschool_grader").__file__).parents[2]
    commit = subprocess.check_output(["git", "-C", checkout, "rev-parse", "HEAD"], text=True)
    assert commit.startswith("3fd2fc3"), "put the released commit on PYTHONPATH"
    record_interface(checkout)
    with tempfile.TemporaryDirectory() as scratch:
        record_stored(Path(scratch))
