"""Markers and students with their pages, in the system's Chromium."""

import shutil
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright

from marking.papers import HOSTILE, marked_class, paper, png, set_question, submit, text
from support import FIRST, grades_of, part_of, sitting
from treeschool_grader.commands import grade as run
from treeschool_grader.marking.pages import write_pages
from treeschool_grader.marking.take import take_marks

pytestmark = pytest.mark.slow
ANSWERS = {f"made-up-{n}": f"The gain is ${n}^2$." for n in range(6)}
COMMENT = '=SUM(1); say "why", with $x^2$'


@pytest.fixture
def browser(tmp_path):
    """Opens a file in a new Chromium. Its profile is the same each time."""

    @contextmanager
    def opened(path, width=1300):
        chromium = playwright.chromium.launch_persistent_context(
            tmp_path / "profile", executable_path=program, viewport={"width": width, "height": 800}
        )
        page, troubles = chromium.new_page(), []
        page.on("pageerror", lambda error: troubles.append(error))
        page.on("console", lambda message: troubles.append(message.text))
        page.on("request", lambda sent: sent.url == path.as_uri() or troubles.append(sent.url))
        page.goto(path.as_uri())
        page.wait_for_selector("#work[hidden]", state="detached")
        yield page
        assert page.evaluate("document.documentElement.scrollWidth") <= width
        chromium.close()
        assert troubles == []

    program = shutil.which("chromium") or shutil.which("google-chrome")
    assert program, "These tests need Chromium on the PATH."
    with sync_playwright() as playwright:
        yield opened


def page_of(course, folder):
    write_pages(course, FIRST, ["Ann"], folder)
    return folder / f"{FIRST}-Ann.html"


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved(page, path):
    with page.expect_download() as download:
        page.get_by_role("button", name="Save marks").click()
    download.value.save_as(path)
    return path


def test_a_marker_marks_by_keys_over_two_sittings(new_course, browser, tmp_path):
    set_question(new_course)
    path = page_of(marked_class(new_course, ANSWERS), tmp_path)
    with browser(path) as page:
        expect(page.locator("#model")).to_contain_text("The model says")
        expect(page.locator("#answer msup")).to_be_visible()
        assert "made-up" not in page.inner_text("body")
        page.get_by_label("Hide names").uncheck()
        order = [each.split()[1].rstrip(":") for each in page.locator("option").all_inner_texts()]
        press(page, "f", "c")
        page.keyboard.type(COMMENT)
        press(page, "Enter", "Escape", "Shift+Digit3", "q", "1", "Enter", "s")
        expect(page.locator("#progress")).to_have_text("4 of 6 marked")
    with browser(path) as page:
        expect(page.locator("#progress")).to_have_text("4 of 6 marked")
        press(page, "m", "3", "Enter")
        expect(page.get_by_role("alert")).to_contain_text("from 0 to 2")
        page.fill("#points", "1,25")
        press(page, "Enter")
        page.keyboard.type("Too short.")
        press(page, "Control+Enter", "0")
        page.get_by_role("button", name="Edit lists").click()
        page.get_by_label("The item's points").first.fill("0.25")
        take_marks(new_course, FIRST, [saved(page, tmp_path / "ann.csv")])
    given = [part_of(grades_of(new_course)[student]) for student in order]
    assert [each.by_hand for each in given] == [1.75, 0.75, 0.25, 0.25, 1.25, 0]
    comments = [each.comment or None for each in given]
    assert comments == [None, *[COMMENT] * 3, "Too short.", None]
    assert "\"'=SUM(1)" in (tmp_path / "ann.csv").read_text(encoding="utf-8")

    # Another computer starts from the gradebook, and sends back only what is changed there.
    shutil.rmtree(tmp_path / "profile")
    with browser(page_of(new_course, tmp_path)) as page:
        expect(page.locator("#progress")).to_have_text("6 of 6 marked")
        press(page, "0")
        sent = saved(page, tmp_path / "again.csv")
    summary = take_marks(new_course, FIRST, [sent], replace=True).lines[-1]
    assert summary.startswith("Marks taken in: 1. There already: 0.")


def test_a_students_words_stay_text_on_a_phone(new_course, browser, tmp_path):
    pasted = text("![a](attachment:a.png)", attachments={"a.png": {"image/png": png()}})
    wide = text("$$" + "x + " * 80 + "1$$\n\n" + "long" * 80)
    submit(new_course, ada=paper("B.", *map(text, HOSTILE), pasted, wide))
    run.grade(new_course, FIRST)
    for path in (page_of(new_course, tmp_path), new_course.feedback("ada", FIRST)):
        with browser(path, width=390) as page:
            answer = page.locator(".box")
            for source in HOSTILE[:4]:
                expect(answer).to_contain_text(source)
            assert answer.locator("script, style, a, [onerror], [href]").count() == 0
            assert answer.locator("img").evaluate("picture => picture.naturalWidth") == 120
            assert page.title() != "broken"


def test_a_tree_in_feedback_keeps_its_lines_on_a_phone(new_course, browser):
    lab = sitting("02_growing_trees")
    name = next(name for name in lab.mistakes if name.startswith("build"))
    work = new_course.submitted("ada", lab.lab.name) / "ada.ipynb"
    work.parent.mkdir(parents=True)
    work.write_bytes(lab.notebook({name: lab.slip(name, lab.mistakes[name][0].name)}))
    run.grade(new_course, lab.lab.name)
    with browser(new_course.feedback("ada", lab.lab.name), width=390) as page:
        blocks = page.locator("pre").evaluate_all(
            "all => all.map(pre => getComputedStyle(pre).whiteSpace)"
        )
        assert set(blocks) == {"pre"}
