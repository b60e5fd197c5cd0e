"""The marking page in Chromium: slips of the hand, reasons, and pages that are made again."""

import csv
from pathlib import Path

import pytest
from playwright.sync_api import expect

from treeschool_grader.reports.templates import render

pytestmark = pytest.mark.slow
NAMES, GAINS, WEIGHTS = "0.5: Names B.", "0.5: Gives both gains.", "1: Explains the weights."
RUBRIC = [NAMES, GAINS, WEIGHTS]
# From the browser of a marker who used the first release: F, Shift+2 with a comment, Save marks, 0.
FIRST_RELEASE = Path(__file__).with_name("first_release_work.json")


def items(lines):
    return [{"points": float(line.split(": ")[0]), "text": line.split(": ")[1]} for line in lines]


def given(points, *lines, comment=""):
    mark = {"points": points, "typed": not lines, "items": items(lines), "missed": []}
    return {"given": mark, "comment": comment}


class Marker:
    """Marks the answers of the students a, b, c and d."""

    def __init__(self, page, folder):
        self.page, self.folder = page, folder

    def opens(self, rubric=RUBRIC, **gradebook):
        drawn = [item | {"html": item["text"]} for item in items(rubric)]
        question = {"text": "Why?", "model": "Because.", "points": 2, "rubric": drawn}
        setup = {"store": "work", "file": "ann.csv", "marker": "Ann", "lab": "01_entropy"}
        setup["questions"] = {"written": question}
        common = {"question": "written", "version": "v1", "given": None, "comment": "", "notes": []}
        answers = [
            common | {"student": name, "label": name, "html": name} | gradebook.get(name, {})
            for name in "abcd"
        ]
        html = render("marking/page.html", title="Lab", marker="Ann", setup=setup, answers=answers)
        (self.folder / "ann.html").write_bytes(html)
        self.page.goto((self.folder / "ann.html").as_uri())
        self.page.wait_for_selector("#work")

    def presses(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def holds(self, key):
        for _ in range(4):
            self.page.keyboard.down(key)
        self.page.keyboard.up(key)

    def reads(self):
        return self.page.inner_text("#answer")

    def turns_to(self, student):
        self.page.select_option("#jump", index="abcd".index(student))

    def saves(self, *columns):
        with self.page.expect_download() as download:
            self.page.click("#save")
        with open(download.value.path(), encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        return {row["student"]: [row[name] for name in ("points", *columns)] for row in rows}


@pytest.fixture
def ann(page, tmp_path):
    errors = []
    page.on("pageerror", lambda error: errors.append(error))
    marker = Marker(page, tmp_path)
    marker.opens()
    yield marker
    assert errors == []


def test_a_double_click_acts_once(ann):
    for button, reached in (("#full", "b"), ("#same", "c"), ("#zero", "d"), ("#previous", "c")):
        ann.page.dblclick(button)
        assert ann.reads() == reached
    for button in ("#next", "#onward"):
        ann.presses("z")
        ann.turns_to("a")
        ann.page.dblclick(button)
        assert ann.reads() == "b"
    ann.page.locator("#rubric button").first.dblclick()
    assert ann.saves() == {"a": ["2"], "b": ["0.5"]}


def test_a_held_key_acts_once(ann):
    ann.holds("f")
    ann.holds("c")
    expect(ann.page.locator("#comment")).to_have_value("")
    ann.page.focus("#zero")
    ann.holds("Enter")
    assert (ann.reads(), ann.saves()) == ("c", {"a": ["2"], "b": ["0"]})


def test_typing_on_after_enter_is_still_the_comment(ann):
    ann.presses("1", "c")
    ann.page.keyboard.type("Good.\nfor 0.5 see\n\nsection 2")
    ann.presses("Control+Enter")
    assert ann.reads() == "b"
    ann.page.click("#edit")
    ann.page.get_by_label("The comment's words").first.fill("Fine.")
    ann.page.keyboard.type("\n So far")
    assert ann.saves("comment") == {"a": ["0.5", "Fine. So far\n\nfor 0.5 see\n\nsection 2"]}


def test_undo_goes_back_step_by_step_to_where_each_change_was_made(ann):
    expect(ann.page.locator("#undo")).to_be_disabled()
    ann.presses("f", "0", "1", "c", "x", "Escape")
    ann.page.click("#edit")
    ann.page.get_by_label("The item's points").first.fill("")
    ann.page.keyboard.type("0.25")
    ann.page.click("#undo")
    expect(ann.page.locator("#points")).to_have_value("0.5")
    ann.presses("z", "Control+z")
    assert ann.reads() == "c"
    ann.presses("z")
    assert ann.reads() == "b"
    ann.opens()
    assert ann.saves("comment") == {"a": ["2", ""]}


def test_lost_points_come_with_the_missed_items(ann):
    ann.presses("0", "Shift+Digit2", "f", "1", "c", "x", "Escape", "m", "1", "Enter")
    assert ann.saves("rubric", "missed") == {
        "a": ["0", "", "\n".join(RUBRIC)],
        "b": ["1.5", f"{NAMES}\n{WEIGHTS}", GAINS],
        "c": ["2", "\n".join(RUBRIC), ""],
        "d": ["1", NAMES, ""],
    }


def test_the_page_asks_for_a_reason_before_it_moves_on(ann):
    ann.opens(rubric=["-1: Gives a gain above 1."])
    ann.page.dblclick("#zero")
    expect(ann.page.locator("#reason")).to_be_visible()
    expect(ann.page.locator("#comment")).to_be_focused()
    ann.presses("Escape", "Enter", "Escape", "ArrowRight")
    ann.turns_to("c")
    assert (ann.reads(), ann.saves()) == ("a", {"a": ["0"]})
    expect(ann.page.get_by_role("alert")).to_contain_text("with no reason: 1")
    ann.presses("c", "x", "Control+Enter", "Shift+Digit1", "m", "1", "Enter")
    assert ann.reads() == "c"
    ann.presses("Escape", "q", "Enter", "f")
    assert ann.saves("comment") == {
        "a": ["0", "x"],
        "b": ["0", ""],
        "c": ["1", "x"],
        "d": ["2", ""],
    }


def test_clearing_reaches_the_gradebook(ann):
    ann.opens(a=given(2, *RUBRIC, comment="Good."), d=given(1))
    ann.page.click("#clear")
    ann.turns_to("a")
    ann.page.click("#clear")
    assert ann.saves("comment") == {"a": ["clear", ""]}
    # The instructor may take a sheet in without making the pages again.
    ann.presses("Enter", "f", "f")
    ann.saves()
    ann.presses("z", "ArrowLeft")
    ann.page.click("#clear")
    assert ann.saves() == {"a": ["clear"], "b": ["clear"], "c": ["clear"]}
    ann.opens(b=given(2, *RUBRIC), c=given(2, *RUBRIC), d=given(1))
    assert ann.saves() == {"b": ["clear"], "c": ["clear"]}


def test_an_answer_that_was_only_touched_takes_the_gradebooks_mark(ann):
    ann.presses("1", "1")
    ann.opens(a=given(1))
    expect(ann.page.locator("#points")).to_have_value("1")
    assert ann.saves() == {}


def test_a_disputed_correction_stays_when_the_pages_are_made_again(ann):
    ann.presses("f", "f")
    ann.saves()
    ann.turns_to("a")
    ann.presses("Shift+Digit3")
    ann.saves()
    for _ in range(2):
        ann.opens(a=given(2, *RUBRIC), b=given(2, *RUBRIC))
        assert ann.saves() == {"a": ["1"]}
    ann.page.get_by_role("button", name="differ from the gradebook: 1").click()
    expect(ann.page.locator("#dispute")).to_contain_text("another mark: 2 of 2")
    # b's mark was taken in, so the instructor's later change is no dispute.
    ann.opens(a=given(1.5), b=given(0.5))
    assert ann.saves() == {"a": ["1"]}
    ann.page.get_by_role("button", name="Use the gradebook's mark").click()
    expect(ann.page.locator("#points")).to_have_value("1.5")
    expect(ann.page.locator("#disputes")).to_be_hidden()


def test_corrections_to_the_lists_stay_too(ann):
    ann.presses("1", "c", "x", "Escape")
    ann.saves()
    ann.opens(a=given(0.5, NAMES, comment="x"))
    ann.page.click("#edit")
    ann.page.get_by_label("The comment's words").fill("y")
    ann.page.get_by_label("The item's points").first.fill("0.25")
    ann.opens(["0.75: Names B.", GAINS], a=given(0.75, "0.75: Names B.", comment="x"))
    expect(ann.page.locator("#rubric")).to_contain_text("(0.75 in the rubric)")
    assert ann.saves("comment") == {"a": ["0.25", "y"]}


def test_marks_are_kept_where_storage_fails_if_it_is_opened_too_early(ann):
    # Chromium does this now and then. Here it happens each time.
    ann.page.add_init_script("""
        const real = localStorage, dropped = { getItem: () => null, setItem() {} };
        let opened;
        const get = () => (opened ??= document.currentScript ? dropped : real);
        Object.defineProperty(window, "localStorage", { get });
    """)
    ann.opens()
    ann.presses("f")
    ann.opens()
    assert ann.saves() == {"a": ["2"]}


def test_the_page_opens_without_indexed_db(ann):
    ann.page.add_init_script("delete IDBFactory.prototype.databases")
    ann.opens()
    ann.presses("f")
    assert ann.saves() == {"a": ["2"]}


def test_work_from_the_first_release_loads(ann):
    ann.page.evaluate("work => localStorage.setItem('work', work)", FIRST_RELEASE.read_text())
    ann.opens(b=given(1))
    assert ann.reads() == "d"
    ann.turns_to("a")
    ann.page.click("#clear")
    assert ann.saves("comment") == {"a": ["clear", ""], "b": ["1.5", "x"], "c": ["0", ""]}
