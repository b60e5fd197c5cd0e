"""Every lab's slides: their plan, their fit on the screen, and on paper."""

import re
from dataclasses import replace

import pytest

from own_course.editing import Solution
from support import CHECKOUT, FIRST, LABS, lab_of
from treeschool_grader.course.settings import Settings
from treeschool_grader.release.released_lab import released_lab
from treeschool_grader.site.deck import deck_of
from treeschool_grader.site.edition import site_lab
from treeschool_grader.site.outputs import CellResult

FIGURE = {"kind": "figure", "alt": "", "file": "f", "sharp_file": "f", "size": [1, 1]}
OVERFLOWING = """() => [...document.querySelectorAll(".slide")].filter((slide) => {
    const room = (slide.querySelector(".body") ?? slide).getBoundingClientRect();
    return [...slide.querySelectorAll(".body > *, table, pre, .katex-html > *")].some((part) => {
        const { top, bottom, left, right, height } = part.getBoundingClientRect();
        const over = [room.top - top, bottom - room.bottom, room.left - left, right - room.right];
        return height && Math.max(...over) > 14;
    });
}).map((slide) => slide.firstElementChild.textContent)"""


@pytest.mark.parametrize("lab", LABS)
def test_a_deck_is_a_lecture_of_fifty_minutes_that_no_student_gets(lab):
    text = Solution(CHECKOUT, lab)["slides"].source
    slides = re.split(r"(?m)^### ", text)[1:]
    minutes = [re.findall(r"(?m)^Notes \((\d+) min\): \S", slide) for slide in slides]
    assert 18 <= len(slides) <= 22 and all(len(each) == 1 for each in minutes)
    assert 45 <= sum(int(each) for [each] in minutes) <= 50
    assert sum("\nPoll: " in slide for slide in slides) >= 4 and "\n|" in text
    assert "## Slides" not in CHECKOUT.notebook(lab).read_text(encoding="utf-8")
    assert not any(cell.id == "slides" for cell in lab_of(lab).cells)


def test_released_solutions_have_no_slides():
    released = released_lab(CHECKOUT, Settings(), FIRST, solved=True)
    assert "slides" not in [cell["id"] for cell in released.notebook["cells"]]


def test_a_slide_whose_figure_is_gone_is_named_and_one_that_shows_an_answer_is_left_out():
    results = {cell.id: CellResult([FIGURE], {}) for cell in lab_of(LABS[14]).cells}
    slides = (
        "## Slides\nCover: `greedy_trap(3`\n### Kept <b>\nFigure: `X_xor`\n\n| a |\n|---|\n| 1 |\n"
        "### Answer\nFigure: `greedy_trap(3`\n### Gone\nFigure: `nowhere(`\n### Second\n"
        "Figure 2: `X_xor`\n### Ninth\nPoll: 9"
    )
    lab, warnings = site_lab(CHECKOUT, Settings(), lab_of(LABS[14]), results, solved=False), []
    deck = deck_of(replace(lab, slides=slides), warnings.append)
    assert [slide.heading for slide in deck.slides] == ["Kept <b>"] and deck.cover is None
    assert deck.slides[0].body[1].count('<tr class="fragment">') == 1
    assert re.findall(r'slide "(\w+)"', "".join(warnings)) == ["Gone", "Second", "Ninth"]


@pytest.mark.slow
def test_every_slide_fits_and_prints_on_a_page_of_its_own(chromium, whole_address):
    for lab in LABS:
        chromium.go(f"{whole_address}slides/{lab}.html?print-pdf")
        chromium.wait_for("html[data-deck=printable]")
        assert chromium.js(OVERFLOWING) == [], lab
        pdf = chromium.page.pdf(prefer_css_page_size=True)
        assert len(re.findall(rb"/Type /Page\b", pdf)) == chromium.page.locator(".slide").count()


@pytest.mark.slow
def test_keys_step_through_a_table_and_a_poll_and_open_the_notes(chromium, first_address):
    page = chromium.page
    chromium.go(f"{first_address}slides/{FIRST}.html")
    chromium.wait_for("html[data-deck=ready]")
    for hidden in ("tr.fragment", ".reason"):
        step = page.locator(f".present {hidden}").first
        for _ in range(20):
            if not step.count():
                page.keyboard.press("ArrowRight")
        assert "visible" not in step.get_attribute("class")
        page.keyboard.press("ArrowRight")
        step.wait_for()
    heading = chromium.text(".present h2")
    with page.expect_popup() as notes:
        page.keyboard.press("s")
    notes.value.locator(".speaker-controls-notes", has_text="✗").wait_for()
    page.wait_for_timeout(2000)
    assert chromium.text(".present h2") == heading
