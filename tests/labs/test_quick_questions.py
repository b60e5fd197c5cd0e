"""The ungraded questions that mark themselves all have one form, which needs no kernel."""

import re

import nbformat
import pytest

from support import CHECKOUT, LABS

QUESTION = re.compile(r"\*\*Quick question (\d+)\.\*\* (.+?)Click your choice\.\n\n(.+)", re.DOTALL)
CHOICE = re.compile(
    r"<details><summary>([A-Z])\. ([^\n]+)</summary>\n\n([✓✗]) (.+?)\n\n</details>\s*", re.DOTALL
)

pytestmark = pytest.mark.parametrize("lab", LABS)


def questions(lab):
    """Each question in the student's lab, as its number and the text of its choices."""
    cells = nbformat.read(CHECKOUT.notebook(lab), 4).cells
    found = []
    for cell in (cell for cell in cells if "**Quick question" in cell.source):
        question = QUESTION.fullmatch(cell.source)
        assert question and cell.cell_type == "markdown", cell.source
        found.append((int(question[1]), question[3]))
    return found


def test_a_lab_has_four_or_five_numbered_in_order(lab):
    assert [number for number, _ in questions(lab)] in ([1, 2, 3, 4], [1, 2, 3, 4, 5])


def test_one_choice_is_right_and_every_choice_is_explained(lab):
    for number, text in questions(lab):
        where = f"quick question {number}"
        letters, summaries, marks, reasons = zip(*CHOICE.findall(text), strict=True)
        assert CHOICE.sub("", text) == "" and text.count("<details>") == len(letters), where
        assert "".join(letters) in ("ABC", "ABCD"), where
        assert marks.count("✓") == 1, where
        # More than "No." or "Right."
        assert all(len(reason.split()) > 5 for reason in reasons), where
        # Jupyter shows Markdown and formulas in a summary as they were typed.
        assert not any(re.search(r"`|\*\*|\$.+\$", summary) for summary in summaries), where


def test_the_right_choice_is_not_always_in_the_same_place(lab):
    choices = [choice for _, text in questions(lab) for choice in CHOICE.findall(text)]
    assert len({letter for letter, _, mark, _ in choices if mark == "✓"}) > 1
