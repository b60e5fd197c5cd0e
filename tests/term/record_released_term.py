"""Make released_term.tar.xz: a troubled term as commit 237023b stored it, and what it exported.

Run it with the Python of a checkout of that commit. Never remake the file to get a test to pass.
"""

import json
import shutil
import sqlite3
import subprocess
import sys
import tarfile
import tempfile
from pathlib import Path

from treeschool_grader.course import Course
from treeschool_grader.made_up import Sitting

FIRST, SECOND, FIFTH = LABS = "01_entropy", "02_growing_trees", "05_pruning"
SETTINGS = """format = 1
time_zone = "Europe/Berlin"
[due]
1 = 2026-03-01
2 = 2026-03-15
5 = 2026-04-01
[late]
percent_per_day = 10
[[extensions]]
student = "1003"
lab = "1"
days = 1
"""
NAMES = "ada bo cy di ed fay gus hal ivy jo kit".split()
IDS = {name: str(1001 + number) for number, name in enumerate(NAMES)}


def write(path, content):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def record(top):
    root, scratch = top / "course", top / "scratch"

    def run(*words):
        command = [sys.executable, "-m", "treeschool_grader", *map(str, words)]
        subprocess.run(command, cwd=root if root.exists() else top, check=True)

    def sheet(name, text):
        return write(scratch / name, text)

    def canvas(folder, lab, upload, files, late=()):
        for name, content in files.items():
            front = f"{name}example{'_LATE' * (name in late)}_{IDS[name]}_{upload}{IDS[name]}"
            write(scratch / folder / f"{front}_lab.ipynb", content)
        run("grade", lab, scratch / folder, "--roster", roster)

    def mark(lab, rows):
        lines = ["student,question,points,comment,rubric", *rows]
        run("mark", lab, "--take", sheet("marks.csv", "\n".join(lines)))

    def in_formgrader(student, lab, cell, points, extra):
        with sqlite3.connect(root / "gradebook.db") as db:
            db.execute(
                """update grade set manual_score = ?, extra_credit = ?, needs_manual_grade = 0
                where cell_id in (select id from base_cell where name = ?) and notebook_id in (
                    select work.id from submitted_notebook as work
                    join notebook on notebook.id = work.notebook_id
                    join submitted_assignment as own on own.id = work.assignment_id
                    where student_id = ? and notebook.name = ?)""",
                (points, extra, cell, student, lab),
            )

    run("init", root)
    course = Course(root)
    for folder in [*root.glob("solutions/*/"), *root.glob("notebooks/*/")]:
        if folder.name not in LABS:
            shutil.rmtree(folder)
    for lab in LABS:
        notebook = json.loads(course.solution(lab).read_bytes())
        for cell in notebook["cells"]:
            cell |= {"outputs": []} if "outputs" in cell else {}
        write(course.solution(lab), json.dumps(notebook, indent=1))
    write(root / "course.toml", SETTINGS)
    rows = [f'"Example, {name.title()}",{IDS[name]},{name}example,A' for name in NAMES]
    roster = sheet("roster.csv", "\n".join(["Student,ID,SIS Login ID,Section", *rows]))

    one, two = Sitting(course, FIRST), Sitting(course, SECOND)
    right = one.notebook(written="B.")
    nats = one.notebook({"compute_entropy": one.slip("compute_entropy", "natural logarithm")}, "A.")
    swapped = one.notebook({"split_dataset": one.slip("split_dataset", "sides swapped")}, "B.")
    files = dict.fromkeys(["ada", "cy", "di", "gus", "hal", "ivy", "kit"], right)
    files |= {"bo": nats, "ed": swapped, "jo": b"%PDF-1.7"}
    canvas("first", 1, 50, files, late=["bo", "cy", "di", "kit"])
    run("grade", 1, write(scratch / "fay-by-email.ipynb", nats))
    dates = """student,lab,handed in,until,days
        1002,1,2026-03-03 09:00,,
        1003,1,2026-03-03 09:00,,
        1004,1,2026-03-04 09:00,2026-03-08,
        fay-by-email,1,2026-03-01 09:00,,
        1005,2,,,2"""
    run("dates", sheet("dates.csv", dates))
    marked = [f"{IDS[name]},written,2,," for name in ("cy", "di", "ed", "gus", "hal", "kit")]
    marked += ['1001,written,1.5,"Give both gains.","1: Names B.\n0.5: Gives one gain."']
    mark(1, [*marked, "1002,written,0.5,,", "fay-by-email,written,1,,"])
    in_formgrader("1002", FIRST, "hidden_compute_entropy", 1.5, 0.25)
    canvas("again", 1, 60, {"hal": one.notebook(written="No, A.")})
    run("join", "1006", "fay-by-email")
    run("remove", "1007")
    run("waive", 1, "split_dataset")

    run(
        "teams",
        sheet("teams.csv", "student,team\n1001,Oak\n1002,Oak\n1004,Elm\n1005,Elm"),
        "--labs",
        2,
    )
    files = dict.fromkeys(["ada", "di", "fay", "hal"], two.notebook())
    canvas("second", 2, 70, files | {"cy": course.notebook(SECOND).read_bytes()}, late=["di"])
    run("dates", sheet("dates.csv", "student,handed in\n1004,2026-03-18 09:00"), "--lab", 2)
    mark(
        2,
        [
            "1002,written,2,Well argued.,",
            "1004,written,1,,",
            "1006,written,0,,",
            "1008,written,2,,",
        ],
    )
    canvas("fifth", 5, 80, {"ada": Sitting(course, FIFTH).notebook()})
    mark(5, ["1001,written,2,,"])
    for lab in LABS:
        run("grade", lab)
    run("export", "all", "--to", "csv", "--out", top / "grades.csv")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        record(Path(folder))
        with tarfile.open(Path(__file__).with_name("released_term.tar.xz"), "w:xz") as archive:
            for name in ("course", "grades.csv"):
                archive.add(Path(folder, name), name)
