"""A trace for reading: as a terminal table, a notebook table, JSON or CSV."""

import csv
import html
import json
import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import TextIO

import numpy as np

from bellman_core.explain.numbers import fixed, trimmed
from bellman_core.problems.grid import ARROWS
from bellman_core.solvers.learning import Learning
from bellman_core.solvers.options import LEARNERS
from bellman_core.solvers.trace import Trace

NAMES = {
    "td": "TD(0)",
    "sarsa": "SARSA",
    "expected-sarsa": "Expected SARSA",
    "q-learning": "Q-learning",
    "own": "Recorded values",
}
WIDEST_BOARD, LONGEST_TABLE = 32, 120  # columns and rows; past these, the middle is left out

Table = list[list[str]]


def step_name(trace: Trace) -> str:
    if trace.algorithm in LEARNERS:
        return "episode"
    return "round" if trace.algorithm == "policy-iteration" else "sweep"


def best_actions(trace: Trace) -> list[list[str]]:
    """[S] the names of each state's tied best actions under the last values."""
    mdp, best = trace.problem.mdp, trace.best()
    names: list[list[str]] = [[] for _ in mdp.states]
    for s, a in zip(mdp.pair_state[best].tolist(), mdp.pair_action[best].tolist(), strict=True):
        names[s].append(mdp.actions[a])
    return names


def _count(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def _shortened(count: int, most: int) -> list[int | None]:
    """The indices to show, with None where the middle is left out."""
    if count <= most:
        return [*range(count)]
    return [*range(most // 2), None, *range(count - most // 2, count)]


def _heading(trace: Trace) -> list[str]:
    problem = trace.problem
    given = [f"gamma {trimmed(problem.mdp.gamma, 12)}"]
    given += [f"slip {trimmed(problem.slip)}"] * (problem.slip != 0)
    given += [f"step reward {trimmed(problem.step_reward, 9)}"] * (problem.step_reward != 0)
    given += [f"terminal {problem.terminal}"] * (problem.terminal != "held")
    name = NAMES.get(trace.algorithm, trace.algorithm.replace("-", " ").capitalize())
    steps = _count(trace.sweeps, step_name(trace))
    if trace.algorithm in LEARNERS:
        outcome = f"one run's estimates after {steps}"
    else:
        outcome = f"{'converged' if trace.converged else 'not settled'} after {steps}"
    return [
        f"{problem.title}: {', '.join(given)}",
        f"{name}{' in place' * trace.in_place}: {outcome}",
    ]


def _tables(trace: Trace, decimals: int) -> dict[str, Table]:
    grid, values, best = trace.problem.grid, trace.values[-1], best_actions(trace)
    arrows_are = "Best" if trace.policy is None else "Greedy"
    if grid is None:
        states = trace.problem.mdp.states
        rows = [
            ["…"] * 3
            if s is None
            else [states[s], fixed(values[s], decimals), ", ".join(best[s]) or "(terminal)"]
            for s in _shortened(len(states), LONGEST_TABLE)
        ]
        return {"": [["State", "Value", f"{arrows_are} actions"], *rows]}

    def cell(r: int | None, c: int | None) -> tuple[str, str]:
        if r is None or c is None:
            return "…", "…"
        if (s := grid.state_at[r, c]) < 0:
            return "#", "#"
        return fixed(values[s], decimals), "".join(ARROWS[name] for name in best[s]) or "·"

    columns = _shortened(grid.cols, WIDEST_BOARD)
    cells = [[cell(r, c) for c in columns] for r in _shortened(grid.rows, WIDEST_BOARD)]
    return {
        "Values": [[value for value, _ in row] for row in cells],
        f"{arrows_are} moves": [[arrows for _, arrows in row] for row in cells],
    }


def _listed(items: Sequence[str], separator: str, most: int) -> str:
    return separator.join("…" if i is None else items[i] for i in _shortened(len(items), most))


def _footing(trace: Trace, decimals: int) -> list[str]:
    mdp, walk = trace.problem.mdp, trace.walk()
    shown = _shortened(trace.sweeps, 10)
    changes = ", ".join("…" if k is None else fixed(trace.residuals[k], decimals) for k in shown)
    lines = [f"Residuals (largest change in each {step_name(trace)}): {changes or 'none yet'}"]
    if walk.ending == "no-start":
        return [*lines, "Walk: none, as there is no start"]
    notes = [_count(len(walk.pairs), "step")]
    notes += [] if walk.kind == "certain" else [f"the {walk.kind} path"]
    lines.append(
        f"{'Walk' if trace.policy is None else 'Greedy walk'} ({', '.join(notes)}): "
        + _listed([mdp.states[s] for s in walk.states], " → ", 40)
    )
    lines += ["Actions: " + _listed([*map(mdp.action_name, walk.pairs)], ", ", 40)] * bool(
        walk.pairs
    )
    if walk.ending == "unreachable":
        lines.append("The walk repeats from there: no terminal can be reached.")
    elif walk.ending == "endless":
        lines.append("The walk repeats from there: under these values, the best play never ends.")
    return lines


def learning_lines(learning: Learning, decimals: int = 3) -> list[str]:
    """What all the runs say together, since one run can mislead."""
    runs, episodes = learning.returns.shape
    first = episodes // 5
    figures = {
        f"return in episodes {first + 1}-{episodes}": learning.returns[:, first:].mean(),
        "last estimate of the start": learning.start_values[:, -1].mean(),
        "last RMS error": learning.errors[:, -1].mean(),
    }
    epsilon = f", epsilon {trimmed(learning.epsilon)}" * (learning.trace.algorithm != "td")
    return [
        f"Mean over {_count(runs, 'run')} (alpha {trimmed(learning.alpha)}{epsilon})",
        *(f"  {label}: {fixed(figure, decimals)}" for label, figure in figures.items()),
        f"Exact value of the start: {fixed(learning.exact_start, decimals)}",
    ]


def printable(text: str) -> str:
    """A name from a file must not steer the terminal."""
    return "".join(repr(c)[1:-1] if unicodedata.category(c) == "Cc" else c for c in text)


def _aligned(table: Table, *, names: bool) -> Iterator[str]:
    """Numbers to the right; with `names`, the first and last columns to the left."""

    def width(text: str) -> int:
        wide = sum(unicodedata.east_asian_width(c) in "WF" for c in text)
        return len(text) + wide - sum(unicodedata.combining(c) > 0 for c in text)

    table = [[printable(cell) for cell in row] for row in table]
    widths = [max(map(width, column)) for column in zip(*table, strict=True)]
    for row in table:
        gaps = [" " * (most - width(cell)) for cell, most in zip(row, widths, strict=True)]
        cells = [
            cell + gap if names and c != 1 else gap + cell
            for c, (cell, gap) in enumerate(zip(row, gaps, strict=True))
        ]
        yield ("  " + "  ".join(cells)).rstrip()


def as_text(trace: Trace, decimals: int = 3) -> str:
    lines = [*map(printable, _heading(trace))]
    tables = _tables(trace, decimals)
    for title, table in tables.items():
        lines += ["", *[title] * bool(title), *_aligned(table, names=not title)]
    if any("…" in row for table in tables.values() for row in table):
        lines.append("The middle is left out; --csv and --json hold every state.")
    return "\n".join([*lines, "", *map(printable, _footing(trace, decimals))])


def as_html(trace: Trace, decimals: int = 3) -> str:
    def paragraph(lines: list[str]) -> str:
        return f"<p>{'<br>'.join(map(html.escape, lines))}</p>"

    parts = [paragraph(_heading(trace))]
    for title, table in _tables(trace, decimals).items():
        rows = ("".join(f"<td>{html.escape(cell)}</td>" for cell in row) for row in table)
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        parts.append(f"<table><caption>{title}</caption>{body}</table>")
    parts.append(paragraph(_footing(trace, decimals)))
    # The classes stop MathJax from reading a name between dollar signs as a formula.
    return f'<div class="tex2jax_ignore mathjax_ignore">{"".join(parts)}</div>'


def write_json(trace: Trace, out: TextIO, learning: Learning | None = None) -> None:
    problem, walk = trace.problem, trace.walk()
    mdp = problem.mdp
    named = zip(mdp.states, best_actions(trace), strict=True)
    document = {
        "title": problem.title,
        "algorithm": trace.algorithm,
        "gamma": mdp.gamma,
        "sweeps": trace.sweeps,
        "converged": trace.converged,
        "states": mdp.states,
        "residuals": trace.residuals.tolist(),
        "policy": {state: actions for state, actions in named if actions},
        "walk": [mdp.states[s] for s in walk.states],
        "walk_actions": [mdp.action_name(pair) for pair in walk.pairs],
        "walk_kind": walk.kind,
        "walk_ending": walk.ending,
        "start_value": float(trace.values[-1] @ mdp.start_distribution),
    }
    if learning:
        document["learning"] = {
            "runs": len(learning.returns),
            "alpha": learning.alpha,
            "epsilon": learning.epsilon,
            "exact": learning.exact.tolist(),
            "mean_returns": learning.returns.mean(axis=0).tolist(),
            "mean_start_values": learning.start_values.mean(axis=0).tolist(),
            "mean_errors": learning.errors.mean(axis=0).tolist(),
        }
    # A row at a time: as Python floats, all of a large trace would take many times its size.
    out.write(json.dumps(document)[:-1] + ', "values": [')
    for k, row in enumerate(trace.values):
        out.write(",\n" * (k > 0) + json.dumps(row.tolist()))
    out.write("]}\n")


def write_csv(trace: Trace, out: TextIO) -> None:
    """A row for each state: its last value and best actions, then its value at every sweep."""
    writer = csv.writer(out, lineterminator="\n")
    history = (f"{step_name(trace)}_{k}" for k in range(trace.sweeps + 1))
    writer.writerow(["state", "value", "best_actions", *history])
    rows = zip(
        trace.problem.mdp.states, best_actions(trace), np.transpose(trace.values), strict=True
    )
    for state, actions, values in rows:
        numbers = values.tolist()
        writer.writerow([_as_label(state), numbers[-1], _as_label("|".join(actions)), *numbers])


def _as_label(text: str) -> str:
    """A spreadsheet runs a cell that begins like a formula, unless an apostrophe leads it."""
    is_formula = re.match(r"\s*[-+=@]", text) and not re.fullmatch(r"-[0-9]+", text)
    return "'" * bool(is_formula) + printable(text)
