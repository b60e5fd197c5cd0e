"""course.toml: what it may say, and the message for what it may not."""

import re
from datetime import UTC, datetime

import pytest

from instructor.handing_in import LAB, NEXT_LAB, configure, new_course, write
from term.stand_in import write_lab
from treeschool_grader.course.settings import Settings, load_settings
from treeschool_grader.errors import UsageError
from treeschool_grader.release.package_files import TEMPLATES

TEMPLATE = TEMPLATES / "course.toml"

ADA = '[[extensions]]\nstudent = "ada"\n'


@pytest.fixture
def course(tmp_path):
    return new_course(tmp_path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_the_template_states_the_defaults(course, encoding):
    write(course.root / "course.toml", TEMPLATE.read_text().replace("\n", "\r\n").encode(encoding))
    assert load_settings(course) == Settings()


def test_the_templates_examples_work(course):
    text = re.sub(r"(?m)^# (?=\w+ = |\[\[)", "", TEMPLATE.read_text())
    write_lab(course, "05_pruning", {}, {})
    write(course.root / "course.toml", text)
    settings = load_settings(course)
    assert settings.count_optional == {"05_pruning"}
    assert list(settings.due) == [LAB, NEXT_LAB]
    assert settings.extensions["ada", LAB].days == 3


@pytest.mark.parametrize(
    "line",
    [
        "01_entropy = 2026-03-01 23:59:00",
        "1 = 2026-03-01T23:59:00",
        '01 = "2026-03-01 23:59"',
        "01_Entropy = 2026-03-01T22:59:00Z",
    ],
)
def test_a_due_date_is_in_the_courses_zone(course, line):
    settings = configure(course, f'time_zone = "Europe/Berlin"\n[due]\n{line}')
    assert settings.due == {LAB: datetime(2026, 3, 1, 22, 59, tzinfo=UTC)}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('timezone = "UTC"', "Did you mean time_zone"),
        ('time_zone = "Berlin"', "not a zone"),
        ('time_zone = "Europe"', "not a zone"),
        ("time_zone = 1", "not a zone"),
        ("due = 2026-03-01", "due must be a table"),
        ("[due]\n1 = 01/03/2026", "line 3"),
        ('[due]\n1 = "01/03/2026"', "due.1 must be a date such as"),
        ("[due]\n9 = 2026-03-01", "no lab '9'"),
        ("[due]\n1 = 2026-03-01\n01 = 2026-03-02", "two due dates"),
        ('[late]\npercent_per_day = "10%"', "from 0 to 100"),
        ("[late]\npercent_per_day = nan", "from 0 to 100"),
        ("[limits]\nmemory_mb = true", "limits.memory_mb"),
        ('[extensions]\nstudent = "ada"', "double brackets"),
        ("[[extensions]]\ndays = 1", "needs a student"),
        (ADA, "either days or until"),
        (ADA + "until = 2026-03-08", "needs a lab"),
        (f"{ADA}days = 1\n{ADA}days = 2", "two extensions"),
        (f"[due]\n1 = 2026-03-01\n{ADA}lab = 1\nuntil = 2026-02-01", "before the due date"),
    ],
)
def test_a_mistake_is_named_with_its_file(course, text, cause):
    with pytest.raises(UsageError, match=f"course.toml: .*{cause}"):
        configure(course, text)


@pytest.mark.parametrize(
    ("content", "cause"),
    [("", "format = 1"), ("format = 2", "reads 1"), ("format = 1".encode("utf-16"), "UTF-8")],
)
def test_another_kind_of_file_is_refused(course, content, cause):
    write(course.root / "course.toml", content)
    with pytest.raises(UsageError, match=cause):
        load_settings(course)
