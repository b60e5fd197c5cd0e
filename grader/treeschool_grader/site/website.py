"""Making an edition of the website, and putting it in a folder."""

from __future__ import annotations

import re
from base64 import b64decode
from collections.abc import Callable, Collection, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any

from treeschool_grader.authoring.creation import installed_course
from treeschool_grader.authoring.lab_history import note_handed_out
from treeschool_grader.course import Course
from treeschool_grader.course.course_lab import load_lab
from treeschool_grader.course.settings import Settings, load_settings
from treeschool_grader.files import digest, zipped
from treeschool_grader.judging.workers import processors
from treeschool_grader.release.cautions import why_open
from treeschool_grader.release.one_file import one_file
from treeschool_grader.release.released_lab import built_copy
from treeschool_grader.release.withholding import CopiedAnswer, copied_answers
from treeschool_grader.site import manual
from treeschool_grader.site.book import FRONT, bound
from treeschool_grader.site.boxes import boxes_of
from treeschool_grader.site.deck import deck_of
from treeschool_grader.site.edition import SiteLab, site_lab
from treeschool_grader.site.folder import publish, require_room
from treeschool_grader.site.front import Card, front_page
from treeschool_grader.site.lab_python import lab_files, obstacles, trial_of
from treeschool_grader.site.lesson import lesson_blocks
from treeschool_grader.site.markup import with_formulas
from treeschool_grader.site.outputs import figure_file, results_of
from treeschool_grader.site.packages import licences, node
from treeschool_grader.site.parts import part
from treeschool_grader.site.runtime import runtime

Tell = Callable[[str], object]
_FIGURE = re.compile(r"\bfigures/([0-9a-f]{16}\.webp)")


def write_learners_edition(labs: Sequence[str], folder: Path, tell: Tell) -> list[str]:
    """Write Treeschool's own labs, with their worked solutions. Return warnings."""
    require_room(folder)
    files, warnings = _edition(installed_course(), None, labs, labs, {}, tell)
    publish(folder, files)
    return warnings


def write_courses_edition(
    course: Course, labs: Sequence[str], solved: Collection[str], folder: Path, tell: Tell
) -> list[str]:
    """Write a course's labs, with the answers of the `solved` labs alone. Return warnings."""
    require_room(folder)
    settings = load_settings(course)
    with built_copy(course, labs) as (built, was_stale):
        copied = copied_answers(built, labs)
        withheld = {lab: [a for a in copied[lab] if a.home not in solved] for lab in labs}
        files, warnings = _edition(built, settings, labs, solved, withheld, tell)
    if was_stale:
        warnings.append("notebooks/ is out of date. Run `treeschool build` before you grade.")
    for lab in labs:
        for home in sorted({answer.home for answer in withheld[lab]} - set(labs)):
            warnings.append(
                f"{lab} asks students to paste their own answers of {home}, which is not on this "
                f"site. To show ours, add `--solutions-of {home}`."
            )
    opened = {lab: when for lab in solved if (when := why_open(course, lab))}
    warnings += [f"The site shows answers of {lab}, which {opened[lab]}." for lab in opened]
    shown = {a.home: lab for lab in labs for a in copied[lab] if a.home in solved}
    note_handed_out(course, labs, shown)
    publish(folder, files)
    return warnings


def _edition(
    course: Course,
    settings: Settings | None,
    names: Sequence[str],
    solved: Collection[str],
    withheld: Mapping[str, Sequence[CopiedAnswer]],
    tell: Tell,
) -> tuple[dict[str, bytes], list[str]]:
    """Return the site's files, and warnings. With no `settings`, it is the learner's edition."""
    # First, so that a missing program or network is known before the long part.
    runtime()

    def prepared(name: str) -> tuple[SiteLab, dict[str, Any]]:
        model = load_lab(course, name)
        results = results_of(course, model, tell)
        lab = partial(site_lab, course, settings, model, results, solved=name in solved)
        # The trial needs the given code that a class must bring for itself.
        whole = lab()
        return lab(withheld=withheld[name]) if withheld.get(name) else whole, trial_of(whole, model)

    with ThreadPoolExecutor(processors()) as pool:
        labs, trials = zip(*pool.map(prepared, names), strict=True)
    lacking = dict(zip(names, obstacles(trials), strict=True))
    warnings = [
        f"The answer of {exercise}, in {name}, fails its check in a browser. So its page tells "
        "students to use the notebook."
        for name in names
        for exercise, library in lacking[name].items()
        if not library
    ]
    return _files(labs, lacking, is_learners=settings is None, warn=warnings.append), warnings


def _files(
    labs: Sequence[SiteLab], lacking: Mapping[str, Mapping[str, str]], is_learners: bool, warn: Tell
) -> dict[str, bytes]:
    static = {name: b64decode(content) for name, content in node("bundle", None).items()}
    scripts = {name: f"_static/{name}?v={digest(content)}" for name, content in static.items()}
    files = {".nojekyll": b"", "licences.txt": licences().encode()}
    python_folder = runtime().folder
    files |= {python_folder + name: content for name, content in runtime().files.items()}
    pages, cards = {}, []
    for lab in labs:
        archive, deck = zipped(lab_files(lab)), deck_of(lab, warn)
        files[address := f"python/{lab.name}-{digest(archive)}.zip"] = archive
        python = {
            "worker": scripts["worker.js"],
            "runtime": python_folder,
            "lab": address,
            "bytes": runtime().counted_bytes + len(archive),
        }
        files[f"notebooks/{lab.name}.ipynb"] = one_file(lab.released)
        files |= {f"files/{lab.name}/{name}": each for name, each in lab.released.files.items()}
        if deck.slides:
            page = part("deck", lab=lab, deck=deck, scripts=scripts)
            files[f"slides/{lab.name}.html"] = page.encode()
        boxes = boxes_of(lab, lacking[lab.name])
        pages[f"labs/{lab.name}"] = list(
            lesson_blocks(lab, boxes, bool(deck.slides), python, scripts["lab.js"])
        )
        cards.append(Card(lab, deck, boxes))
    contents = {"Labs": list(pages)}
    parts = manual.FOR_EVERYONE if is_learners else manual.FOR_STUDENTS
    published = [name for names in parts.values() for name in names]
    pages |= {f"manual/{name}": manual.manual_page(name, published) for name in published}
    contents |= {title: [f"manual/{name}" for name in names] for title, names in parts.items()}
    pages[FRONT] = front_page(cards, is_learners=is_learners)
    files |= bound(pages, contents, static)

    ours = [name for name in files if name.endswith(".html") and not name.startswith("files/")]
    html = with_formulas({name: files[name].decode() for name in ours})
    # Only the figures that a page shows are copied, so a withheld one is in no file.
    figures = {name for page in html.values() for name in _FIGURE.findall(page)}
    files |= {f"figures/{name}": figure_file(name).read_bytes() for name in sorted(figures)}
    return files | {name: page.encode() for name, page in html.items()}
