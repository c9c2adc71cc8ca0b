"""What can truly be said of one backup's tree."""

from dataclasses import replace

from bellman_core.errors import BadInput
from bellman_core.explain.captions import Remark, counted, shortened
from bellman_core.explain.numbers import trimmed
from bellman_core.explain.stories.fork import Fork
from bellman_core.explain.sums import number, total
from bellman_core.problems.problem import Problem
from bellman_core.solvers.backup import epsilon_greedy
from bellman_core.solvers.options import SolveOptions
from bellman_core.solvers.trace import Trace

WANDERING = 0.6  # of four moves, the best then has a chance of 0.55 and the others 0.15


def evaluated(solve: SolveOptions, problem: Problem) -> Trace:
    """The user's policy; else one that leans to the best moves, so that its chances differ."""
    if solve.sweeps == 0:
        raise BadInput("--sweeps: this scene needs at least 1 sweep")
    if solve.policy is None:
        best = solve.trace(problem).values[-1]
        solve = replace(solve, policy=epsilon_greedy(problem.mdp, best, WANDERING))
    return solve.trace(problem)


class ForkRemarks:
    def __init__(self, fork: Fork, noun: str, *, settled: bool) -> None:
        self.fork, self._noun = fork, noun
        self._held = fork.say(fork.values[fork.state])
        self.gives_back = settled and self._held == fork.result

    def _remark(self, template: str, **facts: object) -> Remark:
        fork = self.fork
        known = {
            "gamma": trimmed(fork.problem.mdp.gamma, 8),
            "held": self._held,
            "value": fork.result,
            "move": shortened(fork.leading.name),
            "score": fork.leading.score,
            "moves": counted(fork.moves, "move"),
        }
        return Remark(template.replace("<cell>", self._noun), known | facts)

    def state(self) -> Remark:
        if self.gives_back and self.fork.policy is not None:
            return self._remark(
                "Under a fixed policy this <cell> is worth {held}. Where does that come from?"
            )
        if self.gives_back:
            return self._remark("This <cell> is worth {held}. Where does that number come from?")
        return self._remark("So far this <cell> holds {held}. Watch one backup update it.")

    def actions(self) -> Remark:
        return self._remark("Call it s, and look one step ahead. You have {moves} to pick from.")

    def outcomes(self) -> Remark:
        if any(len(branch.leaves) > 1 for branch in self.fork.branches):
            return self._remark(
                "A move may end in several ways. The world picks where you land, called s′."
            )
        return self._remark("Each move lands in one <cell>, called s′.")

    def policy(self) -> Remark:
        if self.fork.policy is None:
            return self._remark("First piece, your choice: here you take the best move, the max.")
        return self._remark(
            "First piece, the policy's chances, π: how often you pick each move, a."
        )

    def chances(self) -> Remark:
        if self.fork.problem.mdp.deterministic:
            return self._remark(
                "Second, the world's chances. Here every move is sure, so they drop out."
            )
        return self._remark(
            "Second, the world's chances, P: how often a move lands in each <cell>."
        )

    def reward(self) -> Remark:
        paid = {leaf.reward for leaf in self.fork.leaves}
        if len(paid) == 1:
            template = "Third, the reward now, R. From here, every step pays {reward}."
            return self._remark(template, reward=paid.pop())
        return self._remark("Third, the reward now, R: what the step itself pays.")

    def future(self) -> Remark:
        return self._remark("Fourth, the value v of where you land, times the discount γ.")

    def score(self) -> Remark:
        if len(self.fork.leading.leaves) > 1:
            return self._remark("Add up the rows of “{move}”: that move scores {score}.")
        return self._remark("Work out the row of “{move}”: that move scores {score}.")

    def scores(self) -> Remark:
        return self._remark("Score every other move in the same way.")

    def combine(self) -> Remark:
        if self.fork.policy is None:
            return self._remark("Keep the highest score: {value}.")
        shares = total(number(branch.share) for branch in self.fork.branches)
        about = "about " * (shares.sign_for(self.fork.result) != "=")
        return self._remark(f"Weigh each score by the policy's chance, and add: {about}{{value}}.")

    def result(self) -> Remark:
        if self.gives_back:
            return self._remark("Carry it back: {value}, just what the <cell> already holds.")
        return self._remark("Carry it back: the <cell> now holds {value}. That is one backup.")

    def both_sides(self) -> Remark:
        if self.gives_back:
            return self._remark("That is the Bellman equation: the same v stands on both sides.")
        return self._remark("Once backups change nothing, the same v stands on both sides.")

    def description(self) -> str:
        fork, problem = self.fork, self.fork.problem
        return (
            f"The backup of state {problem.mdp.states[fork.state]} in "
            f"{problem.title or problem.name}, as a tree of {counted(fork.moves, 'move')} "
            f"and their outcomes, which gives {fork.result}."
        )
