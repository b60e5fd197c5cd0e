"""`practice`: a form in the notebook that asks a problem, marks it, and opens its solution."""

from __future__ import annotations

from collections.abc import Sequence
from functools import partial
from typing import Any

import ipywidgets as widgets
from IPython.display import display

from treeschool.problems.sheet import (
    ROUNDING_NOTE,
    Dealer,
    marks_html,
    option_labels,
    question_html,
    statement_html,
    steps_html,
    variants_of,
)
from treeschool.problems.variant import CHOICE, Part, Variant

_LABELLED = {"style": {"description_width": "initial"}}
_ROW = {"flex_flow": "row wrap"}


def practice(lab: str) -> None:
    """Show a problem of this lab to work by hand, as in `practice("01_entropy")`.

    Type each answer to have it marked. Nothing here is saved or graded.
    """
    display(Practice(variants_of(lab)).view)


class Practice:
    """The choice of a kind of problem, above the problem that is open."""

    def __init__(self, variants: Sequence[Variant]) -> None:
        self._dealer = Dealer(variants)
        self.kind = widgets.Dropdown(
            description="Kind of problem",
            options=self._dealer.kinds,
            layout={"width": "auto", "max_width": "100%"},
            **_LABELLED,
        )
        self.another = _button("Another problem", self._deal)
        self._place = widgets.VBox()
        self._deal()
        top = widgets.HBox([self.kind, self.another], layout=_ROW)
        self.view = widgets.VBox([top, self._place], layout={"max_width": "52em"})
        self.kind.observe(lambda change: self._deal(), names="value")

    def _deal(self) -> None:
        self.sheet = Sheet(self._dealer.deal(self.kind.value))
        below = _button("Another problem", self._deal_from_below)
        self._place.children = [*self.sheet.views, widgets.HBox([self.sheet.more, below])]

    def _deal_from_below(self) -> None:
        # The button that was pressed goes with its problem, so the keyboard moves to the top.
        self.another.focus()
        self._deal()


class Sheet:
    """One problem: its statement, a field for each part, and the steps that have been opened."""

    def __init__(self, variant: Variant) -> None:
        self.variant = variant
        self.fields = [_field(letter, part) for letter, part in variant.lettered()]
        self.verdicts = [widgets.HTML() for _ in variant.parts]
        self.score, self.solution = widgets.HTML(), widgets.HTML()
        self.more = _button("Show a step of the solution", self.open_step)
        # Each answer as it was when it was last checked.
        self._answers: list[Any] = [None] * len(variant.parts)
        self._steps, self._n_open = steps_html(variant), 0
        self.views = [widgets.HTML(statement_html(variant, level=4))]
        for at, (letter, part) in enumerate(variant.lettered()):
            field, check = self.fields[at], partial(self.check, at)
            if part.form != CHOICE:
                field.observe(lambda change, check=check: check(), names="value")
            row = widgets.HBox([field, _button(f"Check ({letter})", check)], layout=_ROW)
            self.views += [widgets.HTML(question_html(letter, part)), row, self.verdicts[at]]
        self.views += [self.score, self.solution]

    def check(self, at: int) -> None:
        """Mark one part, and again those after it, which may follow from it."""
        self._answers[at] = self.fields[at].value
        verdicts, self.score.value = marks_html(self.variant, self._answers, at)
        for view, verdict in zip(self.verdicts, verdicts, strict=True):
            view.value = verdict

    def open_step(self) -> None:
        self._n_open = min(self._n_open + 1, len(self._steps))
        *earlier, last = self._steps[: self._n_open]
        self.solution.value = f'{ROUNDING_NOTE}{"".join(earlier)}<div role="alert">{last}</div>'
        if self._n_open == len(self._steps):
            self.more.description = "That is the whole solution"


def _button(text: str, action: Any) -> Any:
    button = widgets.Button(description=text, layout={"width": "auto"})
    button.on_click(lambda _: action())
    return button


def _field(letter: str, part: Part) -> Any:
    look = {"description": f"Answer to ({letter})", **_LABELLED}
    if part.form != CHOICE:
        return widgets.Text(continuous_update=False, **look)
    options = [(label, at) for at, label in enumerate(option_labels(part))]
    return widgets.Dropdown(options=options, value=None, **look)
