"""What each edition holds, in every file, and what the command does with its folder."""

import base64
import bz2
import gzip
import html
import io
import json
import re
from itertools import pairwise
from zipfile import ZipFile

import pytest

from own_course import shapes
from own_course.editing import NEW, Solution, code, judged, small_course, text
from support import CHECKOUT, FIRST, LABS, hand_in, lab_of, treeschool
from treeschool.notebook.roles import END, START, WORKED, squeezed
from treeschool.problems.sheet import variants_of
from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import load_lab
from treeschool_grader.course.settings import Settings
from treeschool_grader.errors import UsageError
from treeschool_grader.site.boxes import boxes_of
from treeschool_grader.site.edition import site_lab
from treeschool_grader.site.folder import publish, require_room
from treeschool_grader.site.lesson import lesson_blocks
from treeschool_grader.site.markup import text_html
from treeschool_grader.site.outputs import CellResult
from website.tabs import serving

SECOND = "02_growing_trees"


def opened(name, content):
    """Yield a file's name and text, and those of all that is packed in it."""
    if name.endswith(".zip"):
        with ZipFile(io.BytesIO(content)) as archive:
            for inner in archive.namelist():
                if not inner.startswith("numpy") and not inner.endswith(".plain"):
                    yield from opened(f"{name}/{inner}", archive.read(inner))
    elif name.endswith(".gz"):
        yield from opened(name.removesuffix(".gz"), gzip.decompress(content))
    elif not name.endswith((".webp", ".woff2", ".wasm", ".png")):
        words = content.decode(errors="replace")
        if packed := name.endswith(".ipynb") and re.search(r'packed = \\"([^\\]+)', words):
            yield from opened(f"{name}/toolkit.zip", bz2.decompress(base64.b64decode(packed[1])))
            words = words.replace(packed[1], "")
        if name.endswith(".html"):
            words = html.unescape(re.sub(r"</?(span|code|p|em|strong)\b[^>]*>", "", words))
        yield name, squeezed(words.replace("\\n", "").replace('\\"', '"').replace("`", ""))


def texts_of(site):
    paths = [p for p in site.rglob("*") if p.is_file() and p.name != "python_stdlib.zip"]
    return dict(e for p in paths for e in opened(p.relative_to(site).as_posix(), p.read_bytes()))


def lesson_of(lab):
    """Return what a lab shows to students, but for the answers that it copies from other labs."""
    texts = [cell.source for cell in lab.cells if not lab.is_answer(cell)]
    texts = [each for each in texts if not (WORKED.match(each) or each.startswith("# GIVEN:"))]
    return squeezed("".join([*texts, str(variants_of(lab.name))]))


def secrets_of(lab):
    """Yield each two lines of an answer, and long phrases of the solutions, that are not shown."""
    regions = re.findall(f"(?s){START}(.*?){END}", "".join(lab.exercises.values()))
    answers = [region.split("\n") for region in regions]
    pairs = [one + two for lines in answers for one, two in pairwise(lines)]
    prose = [cell.source for cell in lab.cells if WORKED.match(cell.source)]
    prose += [f"{each.model_answer}\n{each.rubric_text}" for each in lab.questions.values()]
    shown = lesson_of(lab)
    for secret in map(squeezed, [*pairs, *re.findall(r"[A-Za-z ,]{60,}", "\n".join(prose))]):
        if len(secret) >= 50 and secret not in shown:
            yield secret


def leaks(site, secrets):
    texts = texts_of(site)
    return {(secret, name) for secret in secrets for name in texts if secret in texts[name]}


@pytest.mark.xdist_group("first site")
def test_a_courses_edition_has_no_answer_in_any_file(first_site):
    secrets = [*secrets_of(lab_of(FIRST)), "hidden_tests(", "treeschool_reference.lab"]
    assert len(secrets) > 20 and leaks(first_site, secrets) == set()
    assert "Points:12inall" in texts_of(first_site)[f"labs/{FIRST}.html"]


@pytest.mark.slow
def test_nor_has_that_of_all_the_labs_though_the_learners_has_them_all(whole_site, new_course):
    site = new_course.root / "public"
    treeschool(new_course, "site", site)
    # A lesson's own code may be like an earlier answer, and stays.
    lessons = "".join(lesson_of(lab_of(lab)) for lab in LABS)
    secrets = {each for lab in LABS for each in secrets_of(lab_of(lab)) if each not in lessons}
    assert leaks(site, secrets) == set()
    assert {secret for secret, _ in leaks(whole_site, secrets)} == secrets
    figures = [{path.name for path in each.glob("figures/*")} for each in (site, whole_site)]
    # Seven figures of lab 15's counterexamples, in two sizes.
    assert len(figures[1] - figures[0]) == 14


@pytest.mark.slow
def test_solutions_are_posted_by_lab_and_can_be_taken_back(tmp_path, chromium):
    course, site = small_course(tmp_path / "course", FIRST, SECOND), tmp_path / "site"
    (course.root / "course.toml").write_text(f"format = 1\n[due]\n{SECOND} = 2099-03-01")
    hand_in(site, {".git/config": "mine", "CNAME": "mine"})
    first, second = (set(secrets_of(lab_of(lab))) for lab in (FIRST, SECOND))
    assert "open until 2099" in treeschool(course, "site", site, "--solutions").stderr
    assert {secret for secret, _ in leaks(site, first | second)} == first | second
    treeschool(course, "site", site, "--solutions-of", "1")
    assert leaks(site, first) and not leaks(site, second - first)
    treeschool(course, "site", site)
    assert not leaks(site, first | second)
    assert (site / ".git/config").exists() and (site / "CNAME").exists()
    assert "1March2099" in texts_of(site)["index.html"]

    with serving(site) as address:
        chromium.open_lab(address, FIRST)
        chromium.write("answer_compute_entropy", lab_of(FIRST).exercises["compute_entropy"])
        chromium.open_lab(address, SECOND)
        chromium.put(SECOND, {f"answer_{n}": c for n, c in lab_of(SECOND).exercises.items()})
        assert "Paste your own" in chromium.press("answer_best_threshold", "check")
        chromium.page.get_by_role("button", name="Use my earlier answer").click()
        assert chromium.press("answer_best_threshold", "check").startswith("✓")


@pytest.mark.slow
def test_an_instructors_own_lab_works_in_the_page_and_keeps_its_secrets(tmp_path, chromium):
    course, site = small_course(tmp_path / "course"), tmp_path / "site"
    shapes.write_lab(course)
    with Solution(course, NEW) as lab:
        lab.cells[-1:-1] = [code("print('SECRET', 'MODEL', choice)"), text("<script>x</script>")]
    treeschool(course, "build")
    treeschool(course, "site", site)
    assert {name for _, name in leaks(site, map(squeezed, shapes.SECRETS))} == set()

    lab = load_lab(course, NEW)
    with serving(site) as address:
        chromium.open_lab(address, NEW)
        assert "needs pytest" in chromium.text("#box-cell-1a .warning")
        answers = {c.grade_id: c.source for c in lab.cells if c.kind == "code" and lab.is_answer(c)}
        chromium.put(NEW, answers | dict.fromkeys(["why", "inline", "essay"], "Words."))
        chromium.click("[data-part=check-all]")
        chromium.page.get_by_text("Checked. 10 answers pass.").wait_for()
        assert chromium.check("q4", "gains = []").startswith("✗")
        chromium.write("q4", answers["q4"])
        notebook = chromium.download("#work-panel [data-download]")
    result = judged(course, NEW, notebook)
    assert {each.name: each.points for each in result.exercises} == shapes.WORTH


def test_only_results_that_would_give_an_answer_away_are_withheld():
    def withheld(name, solved):
        results = {cell.id: CellResult([], {"x": "1"}) for cell in lab_of(name).cells}
        lab = site_lab(CHECKOUT, Settings(), lab_of(name), results, solved=solved)
        assert not any("needs(" in c.source for c in lab_of(name).cells if c.id in lab.values)
        hidden = [c.source for c in lab_of(name).cells if lab.outputs.get(c.id, []) is None]
        return [re.findall(r"needs\((.*)\)", source) for source in hidden if "needs" in source]

    assert withheld(FIRST, False) == withheld(LABS[14], True) == []
    assert withheld(LABS[14], False) == [
        ["break_cut"],
        ["break_variance"],
        ["greedy_trap"],
        ["flat_dependence"],
        ["same_auc_pair"],
        ["miss_rates, unequal_feature"],
        ["two_fair_models"],
    ]


def test_the_words_on_jupyter_are_replaced_unless_the_course_has_changed_them(tmp_path):
    def page():
        lab = site_lab(course, Settings(), load_lab(course, FIRST), {}, solved=False)
        return str(list(lesson_blocks(lab, boxes_of(lab), False, {}, "")))

    course = small_course(tmp_path, FIRST)
    assert "Interrupt Kernel" not in page() and "Before you hand in" not in page()
    edited = course.notebook(FIRST).read_bytes().replace(b"hand in this notebook", b"use Moodle")
    course.notebook(FIRST).write_bytes(edited)
    assert "use Moodle" in page() and "Interrupt Kernel" not in page()


def test_a_lessons_text_brings_no_script_and_no_outside_picture():
    typed = (
        '<script>a</script><img src="//example.org/p.png" onerror="a">\n\n![b](http://example.org)'
        '\n\n<a href="javascript:a">c</a> <iframe src="x"></iframe> $a<b$ costs $5 and $10'
    )
    shown = text_html(typed)
    assert not re.search("script|example|onerror|iframe", shown)
    assert "<img" not in shown and "not on this site: b" in shown
    assert '<span class="formula">a&lt;b</span> costs $5 and $10' in shown


def test_a_new_edition_removes_the_old_ones_files_and_no_others(tmp_path):
    site = tmp_path / "site"
    publish(site, {"index.html": b"1", "old/answers.html": b"2"})
    hand_in(site, {"mine.txt": "3"})
    (tmp_path / "outside.txt").write_text("4")
    listing = site / ".treeschool-site.json"
    listing.write_text(json.dumps([*json.loads(listing.read_text()), "../outside.txt"]))
    require_room(site)
    publish(site, {"index.html": b"5"})
    assert {p.name for p in site.iterdir()} == {"index.html", "mine.txt", listing.name}
    with pytest.raises(UsageError, match="neither empty nor a site"):
        require_room(tmp_path)
    assert (tmp_path / "outside.txt").exists()


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["out"], "add --learner"),
        (["out", "--learner", "--course", "x"], "cannot go with --course"),
        (["out", "--learner", "--labs", "1,99"], "There is no lab '99'"),
    ],
)
def test_a_wrong_call_names_its_cause_and_writes_nothing(tmp_path, arguments, cause):
    assert cause in treeschool(Course(tmp_path), "site", *arguments, status=2).stderr
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
def test_a_missing_node_is_named(tmp_path):
    environment = {"PATH": str(tmp_path), "XDG_CACHE_HOME": str(tmp_path / "cache")}
    run = treeschool(Course(tmp_path), "site", "out", "--learner", status=2, env=environment)
    assert "Node.js 20" in run.stderr and not (tmp_path / "out").exists()
