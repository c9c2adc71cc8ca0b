"""How each learner is named and described."""

from typing import NamedTuple


class Method(NamedTuple):
    title: str
    ahead: str  # what stands for the future in its target
    formula: str  # the same, as Typst maths
    exact: str  # the name of the line that it is compared with
    aim: str


_WHILE_EXPLORING = "The exact best while exploring is {exact}."
METHODS = {
    "td": Method(
        "TD(0)", "the next <cell>'s value", "V(s')",
        "exact", "This policy's exact value is {exact}.",
    ),
    "sarsa": Method(
        "SARSA", "the value of the move it takes next", "Q(s', a')",
        "best ε-greedy", _WHILE_EXPLORING,
    ),
    "expected-sarsa": Method(
        "Expected SARSA", "the next moves' average value",
        "inline(sum_(a')) pi(a'|s') thin Q(s', a')", "best ε-greedy", _WHILE_EXPLORING,
    ),
    "q-learning": Method(
        "Q-learning", "the best next move's value", "scripts(max)_(a') Q(s', a')",
        "optimal", "The exact optimal value is {exact}.",
    ),
}  # fmt: skip
