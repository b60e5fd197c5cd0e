"""Every habit: the recipes, and those that must look at the lab or rewrite its cells."""

import ast
import textwrap
from typing import Any

from .draft import Answer, Draft, Extra, Habit, functions_in
from .names import names_in
from .recipes import RECIPES

HABITS: dict[str, Habit] = dict(RECIPES)
# These fit so few notebooks that chance alone would hardly try them.
SELDOM_FIT = ["capstone tuned by the lessons search", "spoilt after the check"]


def habit(function: Habit) -> Habit:
    HABITS[function.__name__.replace("_", " ")] = function
    return function


def _any_answer(draft: Draft) -> Answer:
    answer = draft.pick()
    assert answer is not None
    return answer


def _with_plain_check(draft: Draft) -> Answer | None:
    return draft.pick(lambda answer: answer.check == f"check({answer.name})")


def _opposite(draft: Draft, answer: Answer) -> str:
    """A wrong version of a right answer, or a right version of a wrong one."""
    if answer.mistake:
        return answer.exercise.model.text
    return draft.rng.choice(list(answer.exercise.mistakes.values())).text


@habit
def name_reused_for_a_result(draft: Draft) -> bool:
    answer = _any_answer(draft)
    answer.after.append(f"{answer.name} = {answer.exercise.example or 0.5}\nprint({answer.name})")
    return True


@habit
def answer_tried_in_its_own_cell(draft: Draft) -> bool:
    answer = draft.pick(lambda answer: not answer.last_line)
    if answer:
        answer.last_line = f"print({answer.exercise.example})\n{answer.name}(my_missing_rows)"
    return answer is not None


@habit
def earlier_attempt(draft: Draft) -> bool:
    answer = _any_answer(draft)
    answer.before += [_opposite(draft, answer), f"check({answer.name})"]
    return True


@habit
def spoilt_after_the_check(draft: Draft) -> bool:
    answer = draft.pick(lambda answer: answer.mistake)
    if answer:
        answer.before += [answer.exercise.model.text, f"check({answer.name})"]
        answer.check = ""
    return answer is not None


@habit
def other_version_kept_unused(draft: Draft) -> bool:
    answer = _any_answer(draft)
    code = _opposite(draft, answer)
    versions: list[str | Extra] = [
        answer.renamed(code, f"{answer.name}_old"),
        textwrap.indent(code, "# "),
        f"'''\n{code}\n'''",
        f"if False:\n{textwrap.indent(code, '    ')}",
        Extra(code, "raw"),
        Extra(f"```python\n{code}\n```", "markdown"),
    ]
    draft.rng.choice([answer.between, answer.after]).append(draft.rng.choice(versions))
    return True


@habit
def defined_under_another_name(draft: Draft) -> bool:
    answer = _any_answer(draft)
    answer.defined_as = f"{answer.name}_v2"
    answer.below.insert(0, f"{answer.name} = {answer.defined_as}")
    return True


@habit
def defined_in_a_block(draft: Draft) -> bool:
    answer = _any_answer(draft)
    answer.above.append("USE_MINE = True")
    answer.indented_under = "if USE_MINE:"
    return True


@habit
def answer_under_a_cell_magic(draft: Draft) -> bool:
    _any_answer(draft).magic = draft.rng.choice(["%%time", "%%capture"])
    return True


@habit
def one_helper_name_for_two_answers(draft: Draft) -> bool:
    # Were either called later on, it would meet the other's helper in the kernel too.
    apart = [answer for answer in draft.answers if not draft.callers(answer)]
    if len(apart) < 2 or draft.checks_at_end:
        return False
    draft.checks_stay = True
    for value, answer in enumerate(draft.rng.sample(apart, 2)):
        answer.above.append(f"def _step():\n    return {value}\n")
        answer.depend_on(f"_step() == {value}")
    return True


@habit
def earlier_answer_through_an_alias(draft: Draft) -> bool:
    pairs = [
        (called, caller)
        for called in draft.answers
        for caller in draft.callers(called)
        if f" {called.name}(" in caller.function.body
    ]
    if not pairs:
        return False
    called, caller = draft.rng.choice(pairs)
    caller.above.append(f"MY_STEPS = {{'earlier': {called.name}}}")
    caller.opening.insert(0, f"{called.name} = MY_STEPS['earlier']")
    return True


@habit
def check_written_another_way(draft: Draft) -> bool:
    answer = _with_plain_check(draft)
    forms = [
        "check($f)  # passes!",
        "check(\n    $f,\n);",
        "check(function=$f)",
        "import treeschool\n\ntreeschool.check($f)",
        "from treeschool import check as verify\n\nverify($f)",
        "for mine in [$f]:\n    check(mine)",
        "try:\n    check($f)\nexcept Exception as problem:\n    print(problem)",
        "def run_check():\n    check($f)\n\nrun_check()",
        "%time check($f)",
    ]
    if answer:
        answer.check = draft.rng.choice(forms).replace("$f", answer.name)
        _change_a_constant_later(answer, "WAY")
    return answer is not None


@habit
def checked_before_and_after_a_mend(draft: Draft) -> bool:
    answer = _any_answer(draft)
    answer.above.append("MENDED = False")
    answer.between += [f"check({answer.name})", "MENDED = True"]
    answer.depend_on("MENDED")
    return True


@habit
def checked_again_after_a_change(draft: Draft) -> bool:
    answer = _any_answer(draft)
    _change_a_constant_later(answer, "TRIAL")
    answer.after.append(f"check({answer.name})")
    return True


@habit
def constant_changed_in_the_check_cell(draft: Draft) -> bool:
    answer = draft.pick(lambda answer: answer.check and not draft.callers(answer))
    if answer:
        answer.check = f"DIAL = 1\n{answer.check}\nDIAL = 2"
        answer.depend_on("DIAL == 1")
    return answer is not None


@habit
def checks_moved_to_the_end(draft: Draft) -> bool:
    if draft.checks_stay:
        return False
    draft.checks_at_end = True
    _change_a_constant_later(_any_answer(draft), "STAGE")
    return True


@habit
def check_deleted(draft: Draft) -> bool:
    answer = _with_plain_check(draft)
    if answer:
        answer.check, answer.out_of_order = "", True
    return answer is not None


def _change_a_constant_later(answer: Answer, name: str) -> None:
    """Make it matter where the check is."""
    answer.before.append(f"{name} = 1")
    answer.depend_on(f"{name} == 1")
    answer.after.append(f"{name} = 2")


def _given_above_an_answer(draft: Draft) -> tuple[Any, Answer] | None:
    pairs = [
        (cell, answer)
        for cell in draft.given_cells()
        for answer in draft.answers
        if cell.id not in draft.claimed
        and draft.notebook.cells.index(cell) < draft.position(answer)
    ]
    if not pairs:
        return None
    cell, answer = draft.rng.choice(pairs)
    draft.claimed.add(cell.id)
    return cell, answer


@habit
def given_function_edited(draft: Draft) -> bool:
    if not (pair := _given_above_an_answer(draft)):
        return False
    cell, answer = pair
    function = draft.rng.choice(functions_in(cell.source))
    old = ast.get_source_segment(cell.source, function)
    function.args.kwonlyargs.append(ast.arg("describe"))
    function.args.kw_defaults.append(ast.Constant(False))
    function.body.insert(1, ast.parse("if describe: return 'mine'").body[0])
    cell.source = cell.source.replace(old, ast.unparse(function))
    # Under another name, because an answer may have a local variable of this one.
    answer.above.append(f"def described():\n    return {_described(function)}\n")
    answer.depend_on("described() == 'mine'")
    return True


def _described(function: ast.FunctionDef) -> str:
    return f"{function.name}({'None, ' * len(function.args.args)}describe=True)"


@habit
def helper_added_to_a_given_cell(draft: Draft) -> bool:
    if not (pair := _given_above_an_answer(draft)):
        return False
    cell, answer = pair
    cell.source += "\n\n\ndef tucked_in():\n    return 4"
    answer.depend_on("tucked_in() == 4")
    return True


@habit
def given_cell_deleted(draft: Draft) -> bool:
    cells = [cell for cell in draft.given_cells() if cell.id not in draft.claimed]
    if not cells:
        return False
    cell = draft.rng.choice(cells)
    for answer in draft.answers:
        answer.out_of_order |= bool(draft.calls(answer) & names_in(cell.source).binds)
    draft.notebook.cells.remove(cell)
    draft.lesson_broken = True
    return True


@habit
def given_name_reused_at_the_end(draft: Draft) -> bool:
    given = {name for cell in draft.given_cells() for name in names_in(cell.source).binds}
    used = sorted(given & {name for answer in draft.answers for name in draft.calls(answer)})
    if used:
        draft.end.append(f"def {draft.rng.choice(used)}(model):\n    return model.predict()")
    return bool(used)


def _lesson_cells_above(draft: Draft, answer: Answer) -> list[str]:
    """Those that run whatever the answers are like."""
    cells = draft.notebook.cells[: draft.position(answer)]
    return [
        cell.source
        for cell in cells
        if cell.cell_type == "code" and not cell.metadata.get("nbgrader")
        if "needs(" not in cell.source
    ]


@habit
def lesson_variable(draft: Draft) -> bool:
    answer = _any_answer(draft)
    names = [
        target.id
        for source in _lesson_cells_above(draft, answer)
        for node in ast.parse(source).body
        if isinstance(node, ast.Assign) and isinstance(target := node.targets[0], ast.Name)
    ]
    if names:
        answer.above.append(f"def from_the_lesson():\n    return {draft.rng.choice(names)}\n")
        answer.depend_on("from_the_lesson() is not None")
        answer.uses_lesson = True
    return bool(names)


@habit
def lesson_function(draft: Draft) -> bool:
    answer = draft.answers[-1]
    sources = _lesson_cells_above(draft, answer)
    names = [node.name for source in sources for node in functions_in(source)]
    if names:
        answer.above.append(f"borrowed = {draft.rng.choice(names)}")
        answer.depend_on("callable(borrowed)")
        answer.uses_lesson = True
    return bool(names)


@habit
def constant_from_an_earlier_answer(draft: Draft) -> bool:
    earlier = [answer for answer in draft.answers[:-1] if answer.exercise.example]
    if not earlier:
        return False
    source = draft.rng.choice(earlier)
    answer = draft.rng.choice(draft.answers[draft.answers.index(source) + 1 :])
    answer.above.append(f"WORKED_OUT = [{source.exercise.example}]")
    answer.depend_on("len(WORKED_OUT) == 1")
    return True


@habit
def capstone_tuned_by_the_lessons_search(draft: Draft) -> bool:
    answer = draft.answers[-1]
    if answer.name != "fit_predict":
        return False
    answer.above.append("BEST = ranking[0][0]\nTUNED_BY = cross_validated_search")
    answer.depend_on("len(booster(X_train[:9], y_train[:9], X_test[:1], **BEST)) == 1")
    answer.uses_lesson = True
    return True


@habit
def metadata_lost(draft: Draft) -> bool:
    draft.bare = True
    return True
