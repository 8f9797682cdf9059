"""The cheapest set of mistakes that accounts for a table."""

from collections.abc import Iterator
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import groupby
from typing import NamedTuple

from planner.classroom.marking.arithmetic import slips
from planner.classroom.marking.lines import Line, Terms
from planner.classroom.marking.mistakes import KINDS, Found, Mistake, Repair, found
from planner.classroom.marking.replay import GUESSES, Replay, Turn
from planner.problems.scheme import Scheme
from planner.search import STRATEGIES, Method, Point, alphabetical

_MOST_REPAIRS, _AT_A_TIME = 30, 6
_OF_THE_ORDER = ("not the smallest", "wrong taken", "went on", "stopped early")
_OF_NUMBERS = ("wrong g", "wrong h", "wrong f", "wrong depth")
_WRONG_METHODS = {"uniform-cost": "g", "greedy": "h"}
_FEWEST_TO_SHOW_ORDER = 7  # rows; fewer can fall into batches by chance


class Explanation(NamedTuple):
    found: list[Found]
    replay: Replay

    @property
    def mistakes(self) -> list[Mistake]:
        return [item.mistake for item in self.found]

    @property
    def cost(self) -> float:
        """By the usual scheme, so that a teacher's weights do not change what is named."""
        kinds = [KINDS[mistake.kind] for mistake in self.mistakes]
        return round(sum(getattr(Scheme(), kind.part) * kind.cost for kind in kinds), 6)

    @property
    def disorder(self) -> int:
        return sum(mistake.kind in _OF_THE_ORDER for mistake in self.mistakes)


def explain(terms: Terms, lines: list[Line]) -> Explanation:
    plain = _with_slips_repaired(terms, lines)
    if not plain.disorder:
        return plain
    by_method = _by_a_wrong_method(terms, lines, plain)
    if by_method and not by_method.disorder:
        return by_method
    return _by_numbering(terms, lines, plain) or by_method or plain


def _by_a_wrong_method(terms: Terms, lines: list[Line], plain: Explanation) -> Explanation | None:
    if [m.kind for m in plain.mistakes if m.kind in _OF_THE_ORDER] == ["stopped early"]:
        return None
    for strategy, column in _WRONG_METHODS.items():
        if strategy == terms.method.strategy or column not in {"g", *terms.lesson.columns}:
            continue
        if column == "h" and not any(line.h for line in lines):  # then any order is one by h
            continue
        for revisit in dict.fromkeys([terms.method.revisit, STRATEGIES[strategy].revisit]):
            method = Method(strategy, revisit, goal_test=terms.method.goal_test)
            other = _with_slips_repaired(replace(terms, method=method), lines)
            # It must do away with the mistakes of order, and bring no others.
            fewer = len(plain.found) - len(other.found)
            if fewer >= (1 if not other.disorder else 2 + other.disorder):
                message = (
                    f"You ordered Open by {column} alone, which is "
                    f"{STRATEGIES[strategy].title.lower()}. The sheet asks for "
                    f"{terms.lesson.strategy.title}."
                )
                whole = Found(Mistake(f"ordered by {column}", 0, "", message))
                return other._replace(found=[whole, *other.found])
    return None


def _by_numbering(terms: Terms, lines: list[Line], plain: Explanation) -> Explanation | None:
    """Taken may merely count the rows, and then it says nothing of the search."""
    counted = [line for line in lines if line.turns or not line.crossed_out]
    turns = [line.turns for line in counted if line.row]
    first = turns[0][0] if turns and turns[0] else 1
    if turns != [(first + i,) for i in range(len(turns))]:
        return None
    unnumbered = _with_slips_repaired(terms, [replace(line, turns=()) for line in lines])
    is_one_slip = len(plain.found) <= len(unnumbered.found) + 1 and not any(
        mistake.kind == "wrong taken" for mistake in plain.mistakes
    )
    if is_one_slip:
        return None
    message = "Taken counts your rows down the page. It should give the order of leaving Open."
    whole = Found(Mistake("numbered down the page", 0, "", message))
    return unnumbered._replace(found=[whole, *unnumbered.found])


def _with_slips_repaired(terms: Terms, lines: list[Line]) -> Explanation:
    """A slip of the pen is not carried forward: the student went on with the right value.

    So each mistake is also tried as one, and stays one if that leaves less to explain.
    """
    best, kept, tried = _followed(terms, lines), list[Found](), set[Mistake]()
    budget = min(_MOST_REPAIRS, 3000 // len(lines))
    while len(best.found) > 1 and len(tried) < budget:
        untried = [item for item in best.found if item.repairs and item.mistake not in tried]
        options = []
        for mistake, repairs in untried[:_AT_A_TIME]:
            for repair in repairs:
                table, slip = _repaired(lines, repair), Found(repair.slip or mistake)
                rest = _followed(terms, table)
                cost = rest._replace(found=[slip, *rest.found]).cost
                options.append((cost, mistake, slip, rest, table))
        if not options:
            break
        # A repair that changes nothing alone may be one of two that are needed.
        helpful = [
            option
            for option in options
            if option[0] < best.cost or (option[0] == best.cost and option[1].kind in _OF_NUMBERS)
        ]
        tried |= {option[1] for option in options} - {option[1] for option in helpful}
        if helpful:
            _, mistake, slip, best, lines = min(helpful, key=lambda option: option[0])
            tried.add(mistake)
            kept.append(slip)
    return best._replace(found=[*kept, *best.found])


def _repaired(lines: list[Line], repair: Repair) -> list[Line]:
    if repair.cells is None:
        return [line for line in lines if line is not repair.line]
    if repair.line not in lines:
        after = max(
            i for i, x in enumerate(lines) if repair.line.parent in (x.parent, x.point) or not i
        )
        return [*lines[: after + 1], repair.line, *lines[after + 1 :]]
    return [replace(line, **repair.cells) if line is repair.line else line for line in lines]


def _followed(terms: Terms, lines: list[Line]) -> Explanation:
    """The search in the order that Taken gives, or else the rows' places, or else the rules."""

    def along(turns: list[Turn], complete: bool = False) -> Explanation:
        tries = []
        for guess in GUESSES:
            tries.append(_findings(Replay(terms, lines, turns, complete, guess)))
            if not (tries[-1].found and tries[-1].replay.met_a_tie):
                break
        return min(tries, key=lambda explanation: explanation.cost)

    turns = [Turn(number, line.point, line) for line in lines for number in line.turns]
    turns.sort(key=lambda turn: turn.number)
    if len(turns) < 2:
        by_rules, places = along([]), _order_of_batches(lines)
        # A row that was overwritten stands in the place of an earlier one.
        overwrites = by_rules.replay.ledger.overwritten and not any(x.crossed_out for x in lines)
        return along(places) if places and not overwrites else by_rules
    complete = _is_complete(lines, turns)
    as_numbered = along(turns, complete)
    if not as_numbered.found:
        return as_numbered
    by_rules = along([])
    misnumbered = list(_misnumbered(by_rules.replay, turns))
    if complete and not misnumbered and as_numbered.disorder:
        return as_numbered  # only the numbers show that something was left on Open
    by_rules.found.extend(misnumbered)
    return min(as_numbered, by_rules, key=lambda explanation: explanation.cost)


def _findings(replay: Replay) -> Explanation:
    return Explanation([*slips(replay.ledger, replay.lines), *replay.found], replay)


def _is_complete(lines: list[Line], turns: list[Turn]) -> bool:
    """Whether the numbers have no gap, and every point that was expanded has one."""
    expanded = {line.parent for line in lines} - {None, lines[0].point}
    has_no_gap = turns[-1].number - turns[0].number == len(turns) - 1
    return has_no_gap and expanded <= {turn.point for turn in turns}


def _misnumbered(replay: Replay, turns: list[Turn]) -> Iterator[Found]:
    """Where Taken differs from the order that the rows themselves show."""

    taken = [*replay.taken, *(e for e in [replay.goal] if e and e not in replay.taken)]

    def told_by(point: Point, line: Line | None) -> object:
        rows = replay.ledger.lines_of[point]
        return point, (line or rows[0]).count if rows else None

    shown = [told_by(entry.point, entry.line) for entry in taken]
    said = [told_by(turn.point, turn.line) for turn in turns]
    blocks = SequenceMatcher(None, shown, said, autojunk=False).get_matching_blocks()
    agreed = {k + i for _, k, size in blocks for i in range(size)}
    for i, (number, point, line) in enumerate(turns):
        if i not in agreed and line:
            which = f"{point} from {line.parent}" if line.parent is not None else point
            message = f"{which} is number {number} under Taken, but was not first on Open then."
            yield found("wrong taken", line, message)


def _order_of_batches(lines: list[Line]) -> list[Turn]:
    """The order of expansion, if the rows stand as they were written and not sorted."""
    parents = [parent for parent, _ in groupby(line.parent for line in lines[1:])]
    written = [line for line in lines[1:] if line.row]
    seen, follows = {lines[0].point}, True
    for line in lines[1:]:
        follows &= line.parent in seen
        seen.add(line.point)
    columns = [[alphabetical(getattr(line, c)) for line in written] for c in ("point", "parent")]
    columns += [[getattr(line, c) for line in written] for c in ("count", "h", "f", "depth")]

    is_sorted = any(
        None not in column and column in (sorted(column), sorted(column, reverse=True))
        for column in columns
    )
    is_grouped = len(set(parents)) == len(parents) and len(written) >= _FEWEST_TO_SHOW_ORDER
    if is_sorted or not (follows and is_grouped):
        return []
    return [Turn(number, parent) for number, parent in enumerate(parents, 1)]
