"""Marking a learner's answers, the stored variants, and the form."""

import gzip
import json
import subprocess
import sys

import nbformat
import pytest

from end_to_end.jupyter import serving
from handouts.students import OUTSIDE, in_one_file
from support import CHECKOUT, FIRST, LABS, ROOT, hand_in, treeschool
from treeschool.problems.form import Practice
from treeschool.problems.marking import mark, readings
from treeschool.problems.sheet import variants_of
from treeschool.problems.stored import file_name, packed, unpacked
from treeschool.problems.variant import CHOICE, NUMBER, Mistake, Option, Part, Variant, shown
from treeschool_grader.authoring.practice import practice_files
from treeschool_grader.problems.catalogue import packaged_labs
from treeschool_grader.problems.drawing import is_for_practice

CHAIN = Variant(
    "chain",
    "A chain",
    3,
    parts=[
        Part(NUMBER, "?", 1, ["One."], 0.75, 0.005, "a", [Mistake("Upside down.", 4 / 3)]),
        Part(NUMBER, "?", 2, ["Two."], 1.75, 0.005, "b", [Mistake("Add.", -1.25, "hidden - 3")]),
        Part(CHOICE, "?", 1, [], 1, options=[Option("b", "Less.", "b"), Option("2", "", "2")]),
    ],
    formulas={"a": "3/4", "hidden": "a + 1", "b": "hidden"},
)


@pytest.mark.parametrize(
    ("typed", "numbers"),
    [("0,811", [0.811]), (" 3 / 4 ", [0.75]), ("−.5", [-0.5]), ("1,250", [1.25, 1250])]
    + [("-1,5/2", [-0.75]), ("¾", [0.75]), ("٠٫٥", [0.5]), ("５", [5]), ("1e-3", [0.001])]
    + [(bad, []) for bad in ("1/0", "1 1/2", "1½", "2²", "nan", "1e999", "25%", "1_0", "1.2.3")],
)
def test_numbers_are_read_as_people_type_them(typed, numbers):
    assert readings(typed) == numbers


@pytest.mark.parametrize(
    ("answers", "statuses", "words"),
    [
        (["3/4", "1,75", 1], "right right right", "Right."),
        (["0.755", "1.756", None], "right follows blank", "follows"),
        (["0.756", "", None], "wrong blank blank", "Close"),
        (["1.333", "2.333", 0], "wrong follows follows", "Upside down."),
        (["1.333", "1.75", 0], "wrong right wrong", "Less."),
        (["1.333", "-0.667", None], "wrong wrong blank", "Add."),
        (["", "2.333", None], "blank wrong blank", "Not right"),
        (["a lot", "-1.25", None], "unread wrong blank", "Add."),
    ],
)
def test_marking(answers, statuses, words):
    marks = mark(CHAIN, answers)
    assert [each.status for each in marks] == statuses.split()
    assert any(words in each.message for each in marks)


def test_a_stored_variant_is_read_back_the_same():
    assert unpacked(packed([CHAIN])) == [CHAIN]


def test_marking_needs_only_the_standard_library():
    code = (
        "import treeschool.problems.marking, treeschool.problems.stored, treeschool.problems.markup"
    )
    subprocess.run([sys.executable, "-S", "-c", code], cwd=ROOT / "utils", env=OUTSIDE, check=True)


@pytest.mark.parametrize("lab", packaged_labs())
def test_stored_variants_mark_their_keys_and_mistakes_and_hold_no_answers_code(lab):
    variants = variants_of(lab)
    for variant in variants[::13]:
        assert is_for_practice(variant)
        keys = [p.answer if p.form == CHOICE else shown(p.answer) for p in variant.parts]
        assert {each.status for each in mark(variant, keys)} == {"right"}
        for at, part in enumerate(variant.parts):
            for mistake in part.mistakes:
                slipped = [None] * at + [shown(mistake.value)] + keys[at + 1 :]
                assert mistake.hint in mark(variant, slipped)[at].message
    Practice(variants)
    everything = json.dumps(json.loads(gzip.decompress(packed(variants))))
    cells = json.loads(CHECKOUT.solution(lab).read_bytes())["cells"]
    answers = [c["source"] for c in cells if c.get("id", "").startswith("answer_")]
    lines = {line.strip() for source in answers for line in source if len(line.strip()) > 20}
    code = [line for line in lines if " = " in line or line.startswith(("return ", "if ", "for "))]
    assert code and not [line for line in code if json.dumps(line)[1:-1] in everything]


@pytest.mark.slow
@pytest.mark.parametrize("lab", LABS)
def test_every_stored_variant_is_current(lab):
    for path, content in practice_files(CHECKOUT, lab, thorough=True).items():
        assert path.read_bytes() == content, f"run `treeschool build {lab}`"


def test_the_form_deals_each_kind_in_turn_and_repeats_no_variant():
    variants = variants_of(1)
    form, seen = Practice([v for at, v in enumerate(variants) if at % 25 < 2]), []
    for _ in range(2 * len({v.kind for v in variants})):
        assert form.sheet.variant not in seen
        seen.append(form.sheet.variant)
        form.another.click()
    assert seen[0].kind != seen[1].kind


def test_correcting_a_part_marks_the_later_ones_again():
    sheet = Practice([CHAIN]).sheet
    sheet.fields[0].value, sheet.fields[1].value = "1.333", "2.333"
    assert "follows" in sheet.verdicts[1].value and "2 of 4" in sheet.score.value
    sheet.fields[0].value = "3/4"
    assert "Not right" in sheet.verdicts[1].value and "1 of 4" in sheet.score.value
    sheet.more.click()
    assert "One." in sheet.solution.value and "Two." not in sheet.solution.value


def test_an_unknown_lab_or_a_damaged_file_is_named(tmp_path, monkeypatch):
    with pytest.raises(LookupError, match="Labs with some: 01_entropy"):
        variants_of("entropy")
    monkeypatch.chdir(tmp_path)
    hand_in(tmp_path, {file_name(FIRST): "not gzip"})
    with pytest.raises(LookupError, match="damaged"):
        variants_of(FIRST)


@pytest.mark.slow
def test_a_courses_own_problem_from_the_manual_reaches_students(new_course, tmp_path, monkeypatch):
    manual = (ROOT / "docs" / "problems.md").read_text(encoding="utf-8")
    example = manual.split("```python\n")[1].split("```")[0]
    secret = example.replace("basket(", "hamper(").replace("=3)", "=3, practice=False)")
    hand_in(new_course.root, {f"problems/{FIRST}.py": example + secret})
    treeschool(new_course, "release", tmp_path / "out", "--labs", 1)
    monkeypatch.chdir(tmp_path / "out" / FIRST)
    kinds = {variant.kind for variant in variants_of(FIRST)}
    assert {"basket", "information_gain"} <= kinds and "hamper" not in kinds

    treeschool(new_course, "build", 1)
    assert len(list(new_course.root.rglob("practice-*"))) == 2
    (new_course.root / "problems" / f"{FIRST}.py").unlink()
    treeschool(new_course, "build", 1)
    assert not list(new_course.root.rglob("practice-*"))


@pytest.mark.slow
def test_a_one_file_lab_has_its_problems(tmp_path):
    cells = json.loads(in_one_file(FIRST))["cells"]
    toolkit = "".join(next(cell for cell in cells if cell["id"] == "toolkit")["source"])
    code = f"{toolkit}\nimport treeschool as t\nprint(t.__file__)\nt.practice({FIRST!r})"
    hand_in(tmp_path, {"lab.py": code})
    out = subprocess.check_output([sys.executable, "lab.py"], cwd=tmp_path, env=OUTSIDE, text=True)
    assert "Kind of problem" in out and str(ROOT) not in out


@pytest.mark.slow
def test_a_learner_works_a_problem_in_jupyterlab_by_keyboard(page, tmp_path):
    from playwright.sync_api import expect

    expect.set_options(timeout=90_000)
    variant = variants_of(FIRST)[0]
    node, left, right, gain = variant.parts
    cell = nbformat.v4.new_code_cell(f"from treeschool import practice\npractice({FIRST!r})")
    kernel = {"kernelspec": {"name": "python3", "display_name": "Python 3"}}
    notebook = nbformat.v4.new_notebook(cells=[cell], metadata=kernel)
    others = [v for v in variants_of(FIRST)[::25] if v.kind != variant.kind][::-1]
    hand_in(tmp_path, {"a.ipynb": nbformat.writes(notebook)})
    hand_in(tmp_path, {file_name(FIRST): packed([variant, *others])})
    with serving([sys.executable, "-m", "jupyterlab"], tmp_path) as address:
        page.goto(f"{address}/lab/tree/a.ipynb?token=made-up")
        page.get_by_text("| Idle").wait_for()
        page.locator(".cm-content").first.click()
        page.keyboard.press("Control+Enter")
        alerts = page.locator(".jp-OutputArea [role=alert]")
        page.get_by_label("Answer to (a)").focus()
        slip = node.mistakes[0].value
        typed = [slip, left.answer, right.answer, gain.answer - node.answer + slip]
        for letter, value in zip("abcd", typed, strict=True):
            expect(page.get_by_label(f"Answer to ({letter})")).to_be_focused()
            page.keyboard.type(shown(value).replace(".", ","))
            for key in ("Enter", "Tab", "Tab"):
                page.keyboard.press(key)
        expect(alerts.filter(has_text="(a)")).to_contain_text("natural logarithm")
        expect(alerts.filter(has_text="(d)")).to_contain_text("follows from your own")
        expect(page.get_by_text("4 of 5 points")).to_be_visible()
        page.keyboard.press("Enter")
        expect(alerts.last).to_contain_text("Step 1 of 5")
        page.keyboard.press("Space")
        expect(alerts.last).to_contain_text("Step 2 of 5")
        page.screenshot(path=tmp_path / "marked.png")
        page.keyboard.press("Tab")
        page.keyboard.press("Enter")
        expect(alerts.first).to_contain_text(others[0].title)
        expect(page.get_by_role("button", name="Another problem").first).to_be_focused()
        page.keyboard.press("Enter")
        expect(alerts.first).to_contain_text(others[1].title)
        page.get_by_label("Answer to (a)").select_option(index=others[1].parts[0].answer)
        page.get_by_role("button", name="Check (a)").press("Enter")
        expect(alerts.last).to_contain_text("(a) Right.")
        page.screenshot(path=tmp_path / "another.png")
