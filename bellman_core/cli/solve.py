"""`bellman solve`."""

import sys
from typing import Any

import click

from bellman_core.cli.options import Command, problem_options
from bellman_core.errors import BadInput
from bellman_core.explain import report
from bellman_core.solvers.options import LEARNERS, SolveOptions


@click.command(cls=Command)
@problem_options
@click.option(
    "--digits", type=click.IntRange(0, 12), default=3, metavar="N", help="Decimals in the table."
)
@click.option("--json", "as_json", is_flag=True, help="Print the whole trace as JSON.")
@click.option("--csv", "as_csv", is_flag=True, help="Print a row for each state as CSV.")
def solve(digits: int, as_json: bool, as_csv: bool, **given: Any) -> None:
    """Print a problem's values, arrows, residuals and walk."""
    if as_json and as_csv:
        raise BadInput("--json and --csv: choose one")
    options = SolveOptions(**given)
    options.refuse_unused()
    problem = options.problem()
    learning = options.learning(problem) if options.algorithm in LEARNERS else None
    trace = learning.trace if learning else options.trace(problem)
    if as_json:
        report.write_json(trace, sys.stdout, learning)
    elif as_csv:
        report.write_csv(trace, sys.stdout)
    else:
        click.echo(report.as_text(trace, digits))
        if learning:
            click.echo("\n".join(["", *report.learning_lines(learning, digits)]))
    sys.stdout.flush()  # so that a full disk is reported as a failure, in one line
