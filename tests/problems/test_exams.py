"""`treeschool exam`: its papers, its key, its refusals, and its banks as an importer reads them."""

import base64
import csv
import html
import io
import re
import shutil
import subprocess
from random import Random
from xml.etree import ElementTree
from zipfile import ZipFile

import pytest

from support import FIRST, ROOT, hand_in, treeschool
from treeschool.problems.latex import _LETTERS, _SIGNS
from treeschool.problems.sheet import variants_of
from treeschool.problems.variant import CHOICE, NUMBER, Block, Mistake, Option, Part, Variant
from treeschool_grader.commands.exam import Request, make_exam
from treeschool_grader.errors import UsageError
from treeschool_grader.exams.canvas import canvas_quiz
from treeschool_grader.exams.moodle import moodle_bank
from treeschool_grader.exams.papers import Paper, choose_kinds, draw_papers, minutes_of
from treeschool_grader.exams.pdf import Printer
from treeschool_grader.problems import kind
from treeschool_grader.problems.catalogue import kinds_of, packaged_labs
from treeschool_grader.problems.drawing import draw, identity

LABS = [FIRST, "02_growing_trees"]
KINDS = kinds_of(ROOT, LABS)
TREE = draw(next(k for k in KINDS if k.name == "reading_a_tree"), Random(0)).blocks[1]
AWKWARD = r"a ~ b # c } & d < e, $\{x\} < \frac{1}{2}$"
AS_HTML = r"a ~ b # c } &amp; d &lt; e, \(\{x\rbrace  &lt; \frac{1}{2}\)"
NUMERIC = Part(NUMBER, "?", 2, ["So."], -0.81128, 0.005, "x", [Mistake(AWKWARD, 0.5)])
CHOSEN = Part(CHOICE, "?", 1, ["Why."], 1, options=[Option("=" + AWKWARD, AWKWARD), Option("50%")])
BOTH = Variant("both", "T", 3, [Block("code", "{1:NUMERICAL:=1}"), TREE], [NUMERIC, CHOSEN])
CHOICE_ALONE = Variant("alone", "T", 3, [], [CHOSEN])
needs_poppler = pytest.mark.skipif(not shutil.which("pdftotext"), reason="needs pdftotext")


def text_of(pdf):
    run = subprocess.run(["pdftotext", "-layout", "-", "-"], input=pdf, capture_output=True)
    return run.stdout.decode()


def files_in(folder):
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*.*")}


def exam(course, out, name="Test", to="pdf", **options):
    options = {"kinds": ["information_gain"]} | options
    make_exam(course, Request(name, LABS, to, **options), out)
    return files_in(out)


@pytest.mark.parametrize("minutes", [7, 12, 20, 31])
def test_the_kinds_fill_the_time_from_every_lab(minutes):
    for seed in "abc":
        chosen = choose_kinds(KINDS, minutes, int(minutes > 30), seed)
        assert minutes_of(chosen) == minutes
        assert minutes < 20 or {each.lab for each in chosen} == set(LABS)


def test_papers_differ_and_are_never_practice_even_from_few_variants():
    @kind("Small", minutes=3)
    def small(p, rng):
        a = rng.randint(1, 12)
        p.number("x", f"Write {a}.", key=a, says="It is", formula=a)

    papers = draw_papers([small], dict.fromkeys("12345"), "seed")
    assert len({paper.problems[0].parts[0].answer for paper in papers}) == 5
    with pytest.raises(UsageError, match="different papers, and 13 are needed"):
        draw_papers([small], dict.fromkeys("abcdefghijklm"), "seed")
    papers = draw_papers(KINDS[:1], dict.fromkeys(map(str, range(30))), "seed")
    in_practice = set(map(identity, variants_of(FIRST)))
    assert in_practice.isdisjoint(identity(paper.problems[0]) for paper in papers)


def test_the_same_call_gives_the_same_files_and_a_late_student_is_added(new_course, tmp_path):
    hand_in(tmp_path, {"a.csv": "id,name\nada,Ada", "b.csv": "id,name\nabe,Abe\nada,Ada"})
    first = exam(new_course, tmp_path / "out", roster=tmp_path / "a.csv")
    assert set(first) == {"key.csv", "papers/ada.pdf", "keys/ada.pdf"}
    call = ["exam", "Test", "--labs", 1, "--kinds", "information_gain", "--to", "pdf"]
    treeschool(new_course, *call, "--roster", tmp_path / "b.csv", "--out", tmp_path / "out")
    both = files_in(tmp_path / "out")
    assert both["papers/ada.pdf"] == first["papers/ada.pdf"] and len(both) == 5
    for changes in ({"name": "Resit"}, {"roster": tmp_path / "a.csv"}, {"size": "us-letter"}):
        with pytest.raises(UsageError, match="already there, and differs"):
            exam(new_course, tmp_path / "out", **{"roster": tmp_path / "b.csv"} | changes)
    (new_course.private / "secret").write_text("another")
    with pytest.raises(UsageError, match="key.csv is already there"):
        exam(new_course, tmp_path / "out", roster=tmp_path / "b.csv")
    assert files_in(tmp_path / "out") == both


@needs_poppler
def test_the_key_is_right_for_the_printed_page_and_names_stay_text(new_course, tmp_path):
    from sklearn.metrics import mutual_info_score

    name = "#panic() $x$ \\ ] Дмитрий"
    hand_in(tmp_path, {"a.csv": f"id,name\n../=a,{name}"})
    files = exam(new_course, tmp_path / "out", roster=tmp_path / "a.csv")
    rows = list(csv.DictReader(io.StringIO(files["key.csv"].decode())))
    assert list(rows[0]) == ["paper", "problem", "part", "answer", "tolerance", "points"]
    assert rows[0]["paper"][0] not in ".="
    paper, key = (text_of(files[f"{each}/{rows[0]['paper']}.pdf"]) for each in ("papers", "keys"))
    counts = [list(map(int, pair)) for pair in re.findall(r"\((?:yes|no)\) +(\d+) +(\d+)", paper)]
    gain = mutual_info_score(None, None, contingency=counts) / 0.6931471806
    assert float(rows[3]["answer"]) == pytest.approx(gain, abs=1e-6)
    assert name in paper and f"{gain:.4f}" in key and "Likely wrong" in key
    assert f"{gain:.4f}" not in paper and "Likely wrong" not in paper


@pytest.mark.parametrize(("name", "font"), [("王", "Noto Sans CJK"), ("प्रिया", "Devanagari")])
def test_a_name_that_no_font_can_shape_stops_the_exam(name, font, monkeypatch):
    import typst

    monkeypatch.setattr("treeschool_grader.exams.pdf._fonts", lambda _: typst.Fonts(False))
    with pytest.raises(UsageError, match=rf"name of {name} \(x\).*{font}"):
        next(Printer("Test").files([Paper("ada", "Ada", []), Paper("x", name, [])]))


@needs_poppler
def test_every_supported_sign_and_bracket_reaches_the_page():
    signs = _SIGNS | {name: sign for name, sign in _LETTERS.items() if name in ("infty", "Sigma")}
    latex = (
        " ".join(f"\\{name} 1" for name in signs) + r"\left[ 2, 3; 4 / 5! \right] < -> \text{if}"
    )
    text = text_of(Printer("T").paper(Paper("1", None, [variant_with(f"${latex}$")])))
    assert set(signs.values()) - set(text) == set()
    assert "[2,3;4/5!]<−>if" in re.sub(r"\s", "", text)


def variant_with(text):
    return Variant("k", "T", 3, [Block("text", text)], [NUMERIC])


@pytest.mark.slow
@pytest.mark.parametrize("lab", packaged_labs())
def test_every_kind_can_be_printed_and_put_in_both_banks(lab):
    kinds = kinds_of(ROOT, [lab])
    assert len(dict(Printer(lab).files(draw_papers(kinds, dict.fromkeys("123"), "seed")))) == 6
    papers = draw_papers([k for k in kinds if not k.is_derivation], dict.fromkeys("123"), "seed")
    questions = ElementTree.fromstring(moodle_bank(lab, papers)).findall("question[@type='cloze']")
    variants = [paper.problems[at] for at in range(len(papers[0].problems)) for paper in papers]
    for question, variant in zip(questions, variants, strict=True):
        assert [gap[0] for gap in gaps_in(question)] == [part.points for part in variant.parts]
    assert len(list(quiz_in(canvas_quiz(lab, papers))[1].iter("item"))) == len(variants)


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({}, "either --versions N or --roster"),
        ({"versions": 1, "name": " "}, "needs a name"),
        ({"versions": 1, "kinds": ["information_gains"]}, "Did you mean information_gain?"),
        ({"versions": 1, "minutes": 5}, "--kinds settles the length"),
        ({"versions": 1, "kinds": None, "minutes": 2}, "too short"),
        ({"versions": 1, "kinds": None, "derivations": 3}, "have 2 derivations"),
        ({"versions": 1, "kinds": ["gain_of_xor"], "to": "moodle"}, "for paper only"),
        ({"roster": ROOT / "absent.csv"}, "absent.csv"),
        ({"versions": 1, "fonts": [ROOT / "absent"]}, "is not a folder"),
    ],
)
def test_a_bad_call_names_its_cause_and_writes_nothing(new_course, tmp_path, options, cause):
    with pytest.raises(UsageError, match=re.escape(cause)):
        exam(new_course, tmp_path / "out", **options)
    assert not (tmp_path / "out").exists()


@pytest.mark.parametrize(
    ("file", "source", "cause"),
    [
        ("entropy.py", "", "belongs to no lab"),
        (f"{FIRST}.py", "def f(:", f"problems/{FIRST}.py, line 2, does not run: SyntaxError"),
        (f"{FIRST}.py", "def f(p, rng): pass", "declares no problem"),
        (f"{FIRST}.py", "@kind('T', minutes=3)\ndef f(p, rng):\n  p.txt()", "line 4, in f: Attr"),
        (f"{FIRST}.py", "@kind\ndef f(p, rng): pass", "minutes"),
    ],
)
def test_a_slip_in_a_courses_problems_is_named(new_course, tmp_path, file, source, cause):
    hand_in(
        new_course.root,
        {f"problems/{file}": "from treeschool_grader.problems import kind\n" + source},
    )
    with pytest.raises(UsageError) as error:
        exam(new_course, tmp_path / "out", versions=1, kinds=["f"])
    assert cause in str(error.value)


def gaps_in(question):
    """Each gap's weight, type and (credit, answer, feedback), with entities decoded once."""
    gaps = []
    for weight, form, body in re.findall(
        r"\{(\d*):([A-Z]+):([^}]*)\}", question.findtext("questiontext/text")
    ):
        found = [re.fullmatch(r"(=|%0%)(.+?)(?:(?<!&)#(.*))?", each) for each in body.split("~")]
        answers = [(m[1], html.unescape(m[2]), html.unescape(m[3] or "")) for m in found]
        gaps.append((int(weight), form, answers))
    return gaps


def test_moodles_gaps_hold_the_key_the_mistakes_and_awkward_text():
    category, question = ElementTree.fromstring(moodle_bank("A/B", [Paper("1", None, [BOTH])]))
    assert category.findtext("category/text") == "$course$/top/A//B/01 both"
    assert gaps_in(question) == [
        (2, "NUMERICAL", [("=", "-0.81128:0.005", ""), ("%0%", "0.5:0.005", AS_HTML)]),
        (1, "MCV", [("%0%", "=" + AS_HTML, AS_HTML), ("=", "50%", "")]),
    ]
    file = question.find("questiontext/file")
    assert f'src="@@PLUGINFILE@@/{file.get("name")}"' in question.findtext("questiontext/text")
    assert base64.b64decode(file.text).startswith(b"\x89PNG")
    assert "Why." in question.findtext("generalfeedback/text")


def quiz_in(content):
    """The zip, and its quiz, found through the manifest and without namespaces."""
    archive = ZipFile(io.BytesIO(content))

    def read(name):
        return ElementTree.fromstring(re.sub(rb' xmlns="[^"]*"', b"", archive.read(name)))

    manifest = read("imsmanifest.xml")
    listed = {file.get("href") for file in manifest.iter("file")}
    assert listed == set(archive.namelist()) - {"imsmanifest.xml", "non_cc_assessments/"}
    return archive, read(manifest.find(".//resource[@type='imsqti_xmlv1p2']/file").get("href"))


def test_canvas_has_one_right_range_and_its_pictures():
    archive, quiz = quiz_in(canvas_quiz("T", [Paper("1", None, [BOTH, CHOICE_ALONE])]))
    number, choice = quiz.iter("item")
    assert [each.text for each in quiz.iter("points_per_item")] == ["3", "1"]
    bounds = [each.text for tag in ("vargte", "varlte") for each in number.iter(tag)]
    assert bounds == ["-0.8163", "-0.8062"]
    [picture] = re.findall(r"FILEBASE%24/([^\"]+)", number.findtext(".//mattext"))
    assert archive.read(picture).startswith(b"\x89PNG")
    right = choice.findtext(".//respcondition[setvar]//varequal")
    assert choice.findtext(f".//response_label[@ident='{right}']//mattext") == "50%"


@pytest.mark.slow
def test_our_qti_has_the_elements_and_attributes_of_text2qtis():
    from text2qti.config import Config
    from text2qti.qti import QTI
    from text2qti.quiz import Quiz

    source = (
        "GROUP\n1.  A\n... all\n-   wrong\n=   [1, 2]\n\n"
        "2.  B\n... all\na)  x\n... hint\n*b) y\nEND_GROUP\n"
    )
    _, theirs = quiz_in(QTI(Quiz(source, config=Config())).zip_bytes())
    _, ours = quiz_in(canvas_quiz("T", [Paper("1", None, [BOTH, CHOICE_ALONE])]))

    def outline(element):
        named = {"ident", "title", "linkrefid"}
        attributes = {k: "" if k in named else v for k, v in element.attrib.items()}
        label = element.text if element.tag == "fieldlabel" else ""
        return element.tag, label, attributes, [outline(child) for child in element]

    assert list(map(outline, ours.iter("item"))) == list(map(outline, theirs.iter("item")))
    groups = [quiz.find("assessment/section/section/selection_ordering") for quiz in (ours, theirs)]
    assert outline(groups[0]) == outline(groups[1])
