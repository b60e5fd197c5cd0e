"""What people type, as the pages show it."""

import random
import re
from html import unescape
from html.parser import HTMLParser

import pytest

from marking.papers import HOSTILE
from treeschool_grader.reports.prose import line_html, prose_html, without_mathml

SUMS_AND_CODE = [
    *("1 - 0.5*0.722 - 0.5*0.722", "a*b*c", "x**2 + y**2", "2 * p * (1-p)", "2*p*(1-p)"),
    *("(1/2)*(3/4)*(5/6)", "2 *p* (1-p)", "x **2 + y** 2", "left *0.5 + right* 0.3", "p*-q*"),
    *("f(*args, **kwargs) and g(*args, **kwargs)", "w* is best, not v*", "*.csv and data.*"),
    *("__init__", "self.__dict__", "__init__ and __call__", "n_left_rows", "_tree and classes_"),
    *("p~~0.5 and q~~0.3", "~~0.5 or ~~0.6", "a<b and c>d", "<left:3>", "p<0.5 && q>0.5"),
    *(r"C:\labs\.venv\(old)", r"\(p\) and \[q\]", r"a \\ b", r"A \ B", r"\{1, 2\}", r"50\%"),
    *("trees[0](x)", "[1-p](1+p)", "from $5 to $10", "in $ and the error in $ too", "y[mask]"),
]
LINES = [
    *("> 0.5 goes right", ">= 3", "> threshold goes right", "> H(left)", "gain\n> 0"),
    *("gain = 1\n- 0.5*0.722\n- 0.5*0.722", "parent entropy\n- weighted entropy", "- - 1", "-"),
    *("1\n+ 2\n* 3", "1) 0.5\n1) 0.3", "(2 +\n1) * 3", "3. is the depth\n\n7. is the size", "10."),
    *("# of rows = 5", "# rows", "# Rows left: 5", "#1 is B", "[left]: 0.722", "x\n=\ny"),
    *("a + \\\nb", "```x = 1\ny", "~~~ 0.5", "| a | b |\n|---|---|\n| H(Y|X) | 0.5 |"),
]


def words_shown(html):
    return unescape(re.sub(r"<[^>]*>", "", without_mathml(html))).split()


@pytest.mark.parametrize("typed", SUMS_AND_CODE + LINES)
def test_sums_and_code_read_as_they_were_typed(typed):
    assert words_shown(prose_html(typed)) == typed.split()
    assert words_shown(line_html(typed)) == typed.split()


@pytest.mark.parametrize("typed", SUMS_AND_CODE)
def test_a_sum_keeps_its_signs_beside_emphasis(typed):
    html = prose_html(f"It is **not** so: {typed} is *wrong*.")
    assert words_shown(html) == f"It is not so: {typed} is wrong.".split()


def test_random_sums_keep_every_sign():
    choose = random.Random(0).choice
    operands = "0.5 2 p n_left H(left) (1-p) x[0] __len__ -1 gain".split()
    for _ in range(500):
        typed = choose(["", "- ", "+ ", "> ", "1) "]) + choose(operands)
        for _ in range(5):
            operator = choose("* * ** + - / < > = ~~ \\ ^ |".split())
            typed += choose(["{}", " {} ", "\n{} "]).format(operator) + choose(operands)
        typed = typed.replace("\\_", "\\ _")  # That one is an escape.
        assert words_shown(prose_html(typed)) == typed.split()


@pytest.mark.parametrize(
    ("source", "drawn"),
    [
        ("**B** and `a<b`", "<strong>B</strong> and <code>a&lt;b</code>"),
        ("It is *not* 0.5 (*see above*).", "<em>not</em> 0.5 (<em>see above</em>)."),
        ("**Your answer:** ***B***", "<strong>Your answer:</strong> <em><strong>B</strong></em>"),
        ("so **gain = 1 - 0.5*0.7**.", "<strong>gain = 1 - 0.5*0.7</strong>."),
        ("*use a*b here*", "<em>use a*b here</em>"),
        ("It is **0.278**, _really_", "<strong>0.278</strong>, <em>really</em>"),
        ("~~A~~ B", "<s>A</s> B"),
        (r"0.5\*p costs \$5", "0.5*p costs $5"),
        ("# My answer\n### 2 splits", "<h1>My answer</h1>\n<h3>2 splits</h3>"),
        ("> Why is B better?", "<blockquote>"),
        ("- **A**\n- B", "<span>- </span><strong>A</strong></li>"),
        ("```python\na*b\n```", "<pre><code>a*b\n</code></pre>"),
        ("[a page](https://example.org)", 'href="https://example.org"'),
        ("$\\frac{1}{2}$", "<mfrac>"),
        ("$5 if $p$ is 1", '$5 if <math alttext="$p$"'),
        ("$2 + p $, so", "<mn>2</mn>"),
        ("$$2 + p $$", 'display="block"'),
        ("$50% + 7$", "<mn>7</mn>"),
        ("$$\nH < 1\n$$", "<mo>&lt;</mo>"),
        ("$$\\begin{aligned} a &= 1 \\\\ b &= 2 \\end{aligned}$$", "<mtable"),
        ("| a |\n|---|\n| 1 |", "<td>1</td>"),
        ("$\\left( x^$", "<code>$\\left( x^$</code>"),
        ("![a](https://example.org/a.png)", "not in the notebook"),
    ],
)
def test_markdown_and_formulas_are_drawn(source, drawn):
    assert drawn in prose_html(source)


@pytest.mark.parametrize(
    "formula",
    [
        r"$\frac{2}{100}$",
        "$$\na < b > c\n$$",
        r'$\text{"</math>" &amp; <b>}$',
        "\\begin{align}\na &= 1 \\\\\nb &= 2\n\\end{align}",
    ],
)
def test_without_mathml_a_formula_reads_as_it_was_typed(formula):
    typed = f"First $x^2$, then\n\n{formula}\n\nand no more."
    assert prose_html(typed).count("<math ") == 2
    plain = without_mathml(prose_html(typed))
    assert set(re.findall(r"<(\w+)", plain)) == {"p", "code"}
    assert words_shown(plain) == typed.split()


def test_without_mathml_leaves_jupyter_no_formula_to_find_in_words():
    plain = without_mathml(prose_html(r"From $5 to $10, \(p\) and `$x$`"))
    assert re.findall(r"<span>(.)</span>", plain) == ["$", "$", "\\", "\\"]
    assert "<code>$x$</code>" in plain


@pytest.mark.parametrize("source", HOSTILE)
def test_html_stays_text(source):
    class Reader(HTMLParser):
        def handle_starttag(self, tag, attributes):
            assert tag in ("p", "em", "code") or tag.startswith("m") and tag != "meta"
            assert {name for name, _ in attributes} <= {"alttext", "display", "mathvariant"}

    Reader().feed(page := prose_html(source))
    Reader().feed(without_mathml(page))
    assert page.startswith("<p>")
