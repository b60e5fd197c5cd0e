"""The website's first page: what a learner will build, the routes, and the labs."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from treeschool_grader.release.released_lab import source_of
from treeschool_grader.site.boxes import Box
from treeschool_grader.site.deck import Deck
from treeschool_grader.site.edition import SiteLab
from treeschool_grader.site.markup import Block, Heading, Html
from treeschool_grader.site.parts import part

# The labs whose figures best show the way from one tree to XGBoost.
_SHOWN_FIRST = ("01_entropy", "06_random_forests", "07_boosting", "08_xgboost")
_ROUTES = {
    "Your first tree": [1, 2],
    "The short way to XGBoost": [1, 2, 4, 7, 8],
    "The whole course": list(range(1, 11)),
    "Then, trees at work": list(range(11, 16)),
}


@dataclass(frozen=True)
class Card:
    """A lab on the first page. `boxes` have only the checks that run in a browser."""

    lab: SiteLab
    deck: Deck
    boxes: Sequence[Box]

    @property
    def minutes(self) -> int:
        found = re.search(r"\*\*Time:\*\* about (\d+) minutes", source_of(self.lab.cells[0]))
        return int(found[1]) if found else 0

    @property
    def outcomes(self) -> list[str]:
        return re.findall(r"(?m)^- (.+?)[;.]?$", source_of(self.lab.cells[0]))

    @property
    def short_terms(self) -> str:
        """The points in all and the due date, without the points of each exercise."""
        return "\n\n".join(re.findall(r"\*\*Points:\*\* \S+|\*\*Due:\*\* .+?\)", self.lab.terms))

    @property
    def ticks(self) -> list[tuple[str, str, str]]:
        """For each tick that can be earned: where it is stored, its exercise, and its version."""
        return [(b.key, *check) for b in self.boxes if not b.pasted for check in b.checks.items()]


def front_page(cards: Sequence[Card], *, is_learners: bool) -> list[Block]:
    pictured = [card for card in cards if card.deck.cover]
    chosen = sorted(pictured, key=lambda card: card.lab.name not in _SHOWN_FIRST)[:4]
    numbered: Mapping[str, Card] = {c.lab.name.partition("_")[0].lstrip("0"): c for c in cards}
    routes = {
        title: {number: numbered[str(number)] for number in numbers}
        for title, numbers in _ROUTES.items()
        if is_learners and all(str(number) in numbered for number in numbers)
    }
    shown = [card for card in cards if card in chosen] or cards[:4]
    progress = {card.lab.name: card.ticks for card in cards}
    is_whole = len(routes) == len(_ROUTES)
    return [
        Heading(1, "Build tree models yourself"),
        Html(part("front", cards=cards, shown=shown, routes=routes, is_whole=is_whole)),
        Heading(2, "The labs"),
        Html(part("cards", cards=cards, progress=progress), is_searched=False),
    ]
