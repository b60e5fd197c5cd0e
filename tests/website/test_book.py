"""The whole book in Chromium: its weight, its links, its search, and what axe-core finds."""

import re
import subprocess
from urllib.parse import unquote, urldefrag

import pytest

from support import FIRST, LABS, ROOT, lab_of, sitting, wait_until
from treeschool_grader.site.packages import program

pytestmark = pytest.mark.slow
# For print, a deck shows all its slides at once.
QUERIES = {"slides": "?print-pdf", "search.html": "?q=entropy"}
PHONE = {"width": 360, "height": 740}
EVERY_FIGURE = """() => Promise.all([...document.images]
    .filter((image) => !image.closest("[hidden]"))
    .map((image) => ((image.loading = "eager"), image.decode())))"""


@pytest.fixture(scope="module")
def axe(tmp_path_factory):
    folder = tmp_path_factory.mktemp("axe")
    command = [program("npm"), "install", "--ignore-scripts", "--prefix", folder, "axe-core@4.14.1"]
    subprocess.run(command, check=True, capture_output=True)
    return (folder / "node_modules/axe-core/axe.min.js").read_text(encoding="utf-8")


def violations(page, axe):
    page.evaluate(axe)
    found = page.evaluate("axe.run({ resultTypes: ['violations'] })")["violations"]
    return [
        f"{page.url}: {v['id']}: {node['html'][:200]}" for v in found for node in v["nodes"][:3]
    ]


def pages_of(site):
    return [path.relative_to(site).as_posix() for path in sorted(site.rglob("*.html"))]


def test_a_lesson_with_all_its_figures_is_light_and_asks_no_other_host(chromium, whole_address):
    for lab in LABS:
        page, responses, asked = chromium.page.context.new_page(), [], []
        page.on("request", lambda request, asked=asked: asked.append(request.url))
        page.on("response", lambda response, responses=responses: responses.append(response))
        page.goto(f"{whole_address}labs/{lab}.html")
        page.evaluate(EVERY_FIGURE)
        assert all(url.startswith((whole_address, "data:")) for url in asked), asked
        assert all(each.ok for each in responses) and not any("/python/" in url for url in asked)
        assert sum(len(each.body()) for each in responses) < 1_500_000, lab
        page.close()


def test_every_link_leads_somewhere_and_every_formula_is_set(whole_site):
    texts = {
        (whole_site / name).resolve(): (whole_site / name).read_text("utf-8")
        for name in pages_of(whole_site)
    }
    for path, text in texts.items():
        assert 'class="katex-error' not in text and 'class="formula' not in text, path
        for link in re.findall(r'<(?:a|img|script|link) [^>]*?(?:href|src)="([^":]+)"', text):
            address, anchor = urldefrag(link)
            target = (path.parent / unquote(address.partition("?")[0])).resolve()
            target = target if address.partition("?")[0] else path
            assert target.is_file(), (path, link)
            assert not anchor or f'id="{anchor}"' in texts[target], (path, link)
    published = {path.stem for path in whole_site.glob("manual/*.html")}
    assert published == {path.stem for path in ROOT.glob("docs/*.md")}


@pytest.mark.parametrize("look", ["light", "dark on a phone"])
def test_axe_finds_nothing_on_any_page(chromium, whole_site, whole_address, axe, look):
    page, found = chromium.page, []
    if look != "light":
        page.emulate_media(color_scheme="dark")
        page.set_viewport_size(PHONE)
    for name in pages_of(whole_site):
        is_deck = name.startswith("slides/")
        if is_deck and look != "light":
            continue
        page.goto(whole_address + name + QUERIES.get(name.partition("/")[0], ""))
        chromium.wait_for("html[data-deck=printable]" if is_deck else "html")
        chromium.js("() => document.querySelectorAll('details').forEach((d) => (d.open = true))")
        page.wait_for_timeout(300)
        found += violations(page, axe)
        too_wide = chromium.js("() => document.documentElement.scrollWidth > innerWidth")
        found += [f"{name} is too wide"] if too_wide and not is_deck else []
    assert not found, "\n".join(found)


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_nor_in_a_failed_check_with_its_trees_or_a_problem(chromium, whole_address, axe, scheme):
    lab = "02_growing_trees"
    chromium.page.emulate_media(color_scheme=scheme)
    chromium.open_lab(whole_address, lab)
    chromium.put(lab, {f"answer_{name}": cell for name, cell in lab_of(lab).exercises.items()})
    slip = sitting(lab).slip("build_tree", sitting(lab).mistakes["build_tree"][0].name)
    assert "see the picture below" in chromium.check("answer_build_tree", slip)
    chromium.scratch("answer_build_tree", "print(1)\n1 / 0")
    chromium.click(".practice button")
    chromium.wait_for(".sheet .toolbar")
    assert violations(chromium.page, axe) == []


def test_the_search_finds_a_lesson_and_the_glossary(tab, whole_address):
    for words, wanted in {"conformal": "Lab 14", "决策树": "Glossary"}.items():
        tab.go(f"{whole_address}search.html?q={words}")
        wait_until(lambda: "finished" in tab.text("#search-results"))
        assert wanted in tab.text("#search-results")


def test_a_lab_can_be_done_by_keyboard(chromium, whole_address):
    page, keys = chromium.page, chromium.page.keyboard
    chromium.open_lab(whole_address, FIRST)

    def tab_to(selector):
        for _ in range(200):
            keys.press("Tab")
            if chromium.js("s => document.activeElement.matches(s)", selector):
                return
        raise AssertionError(f"Tab never reached {selector}")

    tab_to(".cm-content")
    keys.press("ControlOrMeta+a")
    keys.type("def compute_entropy(y):\nreturn 2")
    assert chromium.written(FIRST, "answer_compute_entropy")["text"].endswith(":\n    return 2")
    keys.press("Shift+Enter")
    assert "got 2" in chromium.result("answer_compute_entropy")
    keys.press("Escape")
    tab_to(".slider input")
    keys.press("End")
    assert page.locator(".slider input").get_attribute("aria-valuetext") == "20"
    assert "p = 20/20" in page.locator(".slider img:visible").get_attribute("alt")


def test_a_threshold_is_dragged_and_moved_by_keys(chromium, whole_address):
    page = chromium.page
    chromium.open_lab(whole_address, "02_growing_trees")
    handle = page.locator(".moving.threshold [role=slider]")
    for _ in range(3):
        handle.press("ArrowLeft")
    assert handle.get_attribute("aria-valuenow") == "10.6"
    assert "0.610 bits" in chromium.text(".moving.threshold")
    handle.hover()
    page.mouse.down()
    page.mouse.up()
    assert "Gain 0.396" in handle.get_attribute("aria-valuetext")


def test_rows_flow_down_a_growing_tree(tab, whole_address):
    tab.open_lab(whole_address, FIRST)
    counts = []
    for _ in range(6):
        tab.click(".moving.flow [name=next]")
        counts.append(tab.js("() => document.querySelectorAll('.flow .node.shown').length"))
    assert counts == [1, 3, 3, 5, 5, 7] and "Every leaf is pure" in tab.text(".flow .sentence")
