"""The top line of every scene: a title on the left, the problem's parameters on the right."""

from manim import Group

from bellman_core.explain.numbers import trimmed
from bellman_core.explain.sums import Piece
from bellman_core.problems.problem import Problem
from bellman_core.stage.frame import CONTENT
from bellman_core.stage.motion import Motion, relabel
from bellman_core.stage.text import LARGE, SMALL, Label, fitted, maths, row, text, width_of

BASELINE = 3.26
Title = str | list[Piece]


class Heading(Group):
    def __init__(self, users_title: str | None) -> None:
        self.title, self.parameters = text(""), text("")
        super().__init__(self.title, self.parameters)
        self._users_title = users_title

    def set_up(self, title: Title, problem: Problem | None) -> None:
        self.parameters.rewrite(parameters(problem) if problem else text(""))
        self.set_title(title)

    def set_title(self, title: Title) -> None:
        self.title.rewrite(self._label(title))

    def retitle(self, title: Title) -> Motion:
        """Only the pieces that differ fade, so give a counter a piece of its own."""
        return relabel(self.title, self._label(title))

    def describe(self, problem: Problem | None) -> Motion:
        """Show another problem's parameters, or none."""
        return relabel(self.parameters, parameters(problem) if problem else text(""))

    def _label(self, title: Title) -> Label:
        first, *rest = [Piece(title)] if isinstance(title, str) else title
        room = CONTENT.width - self.parameters.advance - 0.5
        name, tail = self._users_title or first.text, "".join(piece.text for piece in rest)
        size = max(SMALL, min(LARGE, room / (width_of(name + tail, 1) or 1)))
        name = fitted(name, room - width_of(tail, size), size).wording
        return row([Piece(name, first.role), *rest], size).at(CONTENT.left, BASELINE, "left")


def parameters(problem: Problem) -> Label:
    shown = [f'<discount|gamma = "{trimmed(problem.mdp.gamma, 8)}">']
    if problem.grid is not None:
        shown.append(f'<reward|r = "{trimmed(problem.step_reward)}">')
        if problem.slip:
            shown.append(f'<chance|"slip" = "{trimmed(problem.slip, 3)}">')
    return maths(" quad ".join(shown), 0.38).at(CONTENT.right, BASELINE, "right")
