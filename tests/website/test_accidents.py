"""What goes wrong in a page costs that run at most, and never the reader's work."""

import json
import shutil

import nbformat
import pytest

from own_course.editing import Solution, code, small_course
from support import FIRST, hand_in, lab_of, sitting, treeschool, wait_until
from website.tabs import ChromiumTab, serving

ENTROPY, SPLIT = "answer_compute_entropy", "answer_split_dataset"
RIGHT = lab_of(FIRST).exercises["compute_entropy"]
pytestmark = pytest.mark.slow


def shown(tab, cell):
    return tab.text(f"#box-{cell} .cm-content")


def stop(tab, cell):
    tab.click(f"#box-{cell} [data-part=toolbar] > button:last-of-type")
    return tab.result(cell)


def test_endless_code_and_crashes_cost_one_run(tab, first_address):
    tab.open_lab(first_address, FIRST)
    said = tab.check(ENTROPY, "def compute_entropy(y):\n    while True:\n        pass")
    assert "never ends" in said and "press Stop" in said and "Kernel" not in said
    for call in ("{}(y)", "max([y], key={})", "[*map({}, [y])]"):
        answer = f"def compute_entropy(y):\n    return {call.format('compute_entropy')}"
        assert "RecursionError" in tab.check(ENTROPY, answer)
    assert "SystemExit" in tab.scratch(ENTROPY, "raise SystemExit")
    assert "does not work in this page" in tab.scratch(ENTROPY, "input()")
    assert "only in a notebook" in tab.check(ENTROPY, f"%%time\n{RIGHT}")
    assert "MemoryError" in tab.scratch(ENTROPY, "bytes(2**31 - 100), bytes(2**31 - 100)")
    assert "crashed" in tab.scratch(ENTROPY, "import os\nos.abort()")

    tab.write(ENTROPY, f"{RIGHT}\nwhile True:\n    print('<b>again</b>')")
    tab.click(f"#box-{ENTROPY} [data-part=check]")
    wait_until(lambda: "left out" in tab.text(f"#box-{ENTROPY} .result"))
    assert stop(tab, ENTROPY).startswith("<b>again</b>")
    # The loop is still in the box above, and a later answer that calls that one is not held by it.
    assert tab.check(SPLIT, lab_of(FIRST).exercises["split_dataset"]).startswith("✓")
    assert tab.scratch(SPLIT, "float(compute_entropy(y_train))").strip() == "1.0"


def test_an_unknown_bug_gets_its_line_and_a_library_its_reason(tab, first_address):
    tab.open_lab(first_address, FIRST)
    tab.check(ENTROPY, RIGHT.replace("(1 - p) * np", "(1 + p) * np"))
    assert "Look at line 18" in tab.js("s => document.querySelector(s).textContent", ".result")
    said = tab.check(ENTROPY, "def compute_entropy(y):\n    import scipy.stats")
    assert "has NumPy and no other library" in said


def test_help_shows_a_methods_documentation(tab, first_address):
    tab.open_lab(first_address, FIRST)
    assert "replace=True" in tab.scratch(ENTROPY, "help(np.random.default_rng().choice)")


def test_a_problem_is_marked_and_solved_by_steps(tab, first_address):
    tab.open_lab(first_address, FIRST)
    tab.click(".practice button")
    tab.wait_for(".practice .sheet input")
    statement = tab.text(".practice .sheet")
    tab.type(".practice .sheet input", "-987,5")
    tab.click(".practice .sheet .toolbar:has(input) button")
    wait_until(lambda: "Not right" in tab.text(".practice .sheet"))
    tab.click(".practice .sheet > :last-child button")
    assert "Step 1 of" in tab.text(".practice .sheet") and "Step" not in statement
    tab.click(".practice > .toolbar button")
    wait_until(lambda: "Not right" not in tab.text(".practice .sheet"))


def test_two_tabs_keep_each_others_work(chromium, first_address):
    first, second = chromium, ChromiumTab(chromium.page.context.new_page())
    for each in (first, second):
        each.open_lab(first_address, FIRST)
    first.write(ENTROPY, "from_first = 1")
    second.write(SPLIT, "from_second = 2")
    wait_until(lambda: shown(second, ENTROPY) == "from_first = 1")
    wait_until(lambda: shown(first, SPLIT) == "from_second = 2")

    # A write of which this tab has not heard, as happens while a tab is frozen.
    first.page.locator(f"#box-{ENTROPY} .cm-content").first.focus()
    record = [f"treeschool.1/{FIRST}/{ENTROPY}", json.dumps({"text": "unheard = 3"})]
    first.js("record => localStorage.setItem(...record)", record)
    first.page.keyboard.insert_text("0")
    assert first.written(FIRST, ENTROPY)["earlier"] == ["unheard = 3"]

    second.click(f"#box-{SPLIT} [data-part=reset]")
    assert "NotImplementedError" in shown(second, SPLIT)
    second.click(f"#box-{SPLIT} [data-part=versions] summary")
    second.click(f"#box-{SPLIT} [data-part=versions] button")
    assert shown(second, SPLIT) == "from_second = 2"


@pytest.mark.parametrize(
    "refusal",
    [
        "Object.defineProperty(window, 'localStorage', { get() { throw new Error('denied') } })",
        "const set = Storage.prototype.setItem; Storage.prototype.setItem = function (k, v) "
        "{ if (v.length > 50) throw new Error('full'); set.call(this, k, v) }",
    ],
    ids=["denied", "full"],
)
def test_a_browser_that_stores_nothing_says_so_and_still_downloads(page, first_address, refusal):
    page.add_init_script(refusal)
    (tab := ChromiumTab(page)).open_lab(first_address, FIRST)
    assert tab.check(ENTROPY, RIGHT).startswith("✓")
    assert page.get_by_role("alert").filter(has_text="not keeping your work").is_visible()
    assert b"p == 0 or p == 1" in tab.download("#storage-warning a")


def test_a_wrong_file_is_refused_and_changes_nothing(chromium, first_address, tmp_path):
    files = {
        "other.ipynb": (sitting("02_growing_trees").notebook(), "is 02_growing_trees"),
        "cut.ipynb": (sitting().notebook()[:900], "cut short"),
        "empty.ipynb": (b"", "empty"),
        "large.ipynb": (bytes(51 * 2**20), "50 MB"),
    }
    chromium.open_lab(first_address, FIRST)
    chromium.write(ENTROPY, "mine = 1")
    for name, (content, cause) in files.items():
        assert cause in chromium.load(hand_in(tmp_path, {name: content}) / name)
    assert chromium.written(FIRST, ENTROPY) == {"text": "mine = 1", "ticks": {}, "earlier": []}


def test_a_download_that_fails_can_be_tried_again(chromium, first_site, tmp_path):
    site = shutil.copytree(first_site, tmp_path / "site")
    [wasm] = site.glob("python/*/*.wasm")
    wasm.rename(tmp_path / "away")
    with serving(site) as address:
        chromium.open_lab(address, FIRST)
        assert "could not be downloaded" in chromium.check(ENTROPY, RIGHT)
        (tmp_path / "away").rename(wasm)
        assert chromium.press(ENTROPY, "check").startswith("✓")
    chromium.open_lab(f"{site.as_uri()}/", FIRST)
    assert "opened as a file" in chromium.press(ENTROPY, "check")


def test_work_outlasts_a_new_edition(chromium, first_site, tmp_path):
    site = shutil.copytree(first_site, tmp_path / "site")
    with serving(site) as address:
        chromium.open_lab(address, FIRST)
        assert chromium.check(ENTROPY, RIGHT).startswith("✓")
        assert chromium.check(SPLIT, lab_of(FIRST).exercises["split_dataset"]).startswith("✓")
        chromium.write("answer_get_best_split", "def get_best_split(*_): return 'mine'")

        course = small_course(tmp_path / "course", FIRST)
        with Solution(course) as lab:
            place = lab.cells.index(lab["answer_get_best_split"])
            lab.cells[place] = code("# GIVEN: get_best_split")
            lab["check_split_dataset"].source += "\nassert split_dataset(X_train, [0], 0)"
        treeschool(course, "site", site)
        # From the page of the old edition, which is still open.
        cells = nbformat.reads(chromium.download("#work-panel [data-download]").decode(), 4).cells
        assert [cell.source for cell in cells if cell.id == ENTROPY] == [RIGHT]
        assert [cell.cell_type for cell in cells if "'mine'" in cell.source] == ["raw"]

        chromium.open_lab(address, FIRST)
        assert chromium.text(f"#box-{ENTROPY} .state") == "✓ passed"
        assert "check again" in chromium.text(f"#box-{SPLIT} .state")
        assert chromium.press(SPLIT, "check").startswith("✓")
        assert "'mine'" in chromium.text("[data-part=left-over]")
        assert b"'mine'" in chromium.download("#work-panel [data-download]")
