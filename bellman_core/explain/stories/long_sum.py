"""One walk's return: written out as a long sum, then folded into a reward and the next return."""

from dataclasses import dataclass

import numpy as np

from bellman_core.explain.captions import Remark, counted
from bellman_core.explain.numbers import signed, trimmed
from bellman_core.explain.settled import Say, brief_format
from bellman_core.explain.sums import Piece, Sum, number, total
from bellman_core.solvers.backup import even_mix
from bellman_core.solvers.episodes import Episode, sample_episode
from bellman_core.solvers.trace import Trace

LONGEST_WALK = 40


def real_walk(trace: Trace, seed: int) -> Episode:
    """The best walk where nothing is left to chance; otherwise one that is sampled."""
    mdp, walk = trace.problem.mdp, trace.walk()
    is_certain = trace.policy is None and walk.kind == "certain" and walk.ending == "arrives"
    if is_certain and 0 < len(walk.pairs) <= LONGEST_WALK:
        end = float(mdp.terminal_value[walk.states[-1]])
        return Episode(walk.states, walk.pairs, walk.rewards, True, mdp.gamma, end)
    chances = even_mix(mdp, trace.best()) if trace.policy is None else trace.policy
    return sample_episode(trace.problem, chances, seed=seed, max_steps=LONGEST_WALK)


@dataclass(frozen=True)
class Term:
    name: str  # `step 2`; `end` for a terminal's own number; `the rest` for many steps as one
    amount: float
    label: str
    state: int  # where it is collected


class LongSum:
    """At most `most` terms: of a longer walk, the last stands for all that remains."""

    def __init__(self, trace: Trace, episode: Episode, most: int, digits: int | None) -> None:
        self.trace, self.episode, self.gamma = trace, episode, episode.gamma
        self.is_certain = trace.policy is None and trace.problem.mdp.deterministic
        states, steps = episode.states, len(episode.pairs)
        self.returns = episode.returns(None if episode.ended else trace.values[-1][states[-1]])
        self.say: Say = brief_format(np.r_[self.returns, episode.rewards], digits)
        self.terms = [
            Term(f"step {t + 1}", reward, signed(reward), states[t + 1])
            for t, reward in enumerate(episode.rewards)
        ]
        if episode.final_value or steps == 1:
            end = episode.final_value
            self.terms.append(Term("end", end, signed(end), states[-1]))
        if len(self.terms) > most:
            rest = self.returns[most - 1]
            self.terms[most - 1 :] = [Term("the rest", rest, self.say(rest), states[-1])]

    def weights(self, first: int) -> list[float]:
        """What each term from `first` on counts for, seen from that step."""
        return [self.gamma**t for t in range(len(self.terms) - first)]

    def _shrunk(self, first: int, role: str) -> Sum:
        weighed = zip(self.weights(first), self.terms[first:], strict=True)
        return total(
            number(self.say(weight * term.amount), role, f"term-{t}")
            for t, (weight, term) in enumerate(weighed, first)
        )

    def _after_one_step(self, rest: Sum) -> Sum:
        first = number(self.say(self.terms[0].amount), "reward", "term-0")
        return first + number(trimmed(self.gamma, 8), "discount") * rest

    def written_out(self) -> list[Piece]:
        return [*_G, *self._shrunk(0, "reward").equals(self.say(self.returns[0]), "value")]

    def factored(self) -> list[Piece]:
        return [*_G, *self._after_one_step(self._shrunk(1, "reward")).pieces]

    def folded(self) -> list[Piece]:
        working = self._after_one_step(number(self.say(self.returns[1]), "value", "next"))
        return [*_G, *working.equals(self.say(self.returns[0]), "value")]

    def remark(self, template: str) -> Remark:
        facts = {
            "steps": counted(len(self.episode.pairs), "step"),
            "gamma": trimmed(self.gamma, 8),
            "total": self.say(self.returns[0]),
            "next": self.say(self.returns[1]),
            "value": self.say(self.trace.values[-1][self.episode.states[0]]),
        }
        return Remark(template, facts)

    def walk(self) -> Remark:
        if not self.episode.ended:
            return self.remark(
                "The first {steps} of a walk. The value reached stands for the rest."
            )
        if self.episode.final_value:
            return self.remark(
                "One walk of {steps}: a reward for each, then the terminal's number."
            )
        return self.remark("One walk of {steps}, and the reward that each step pays.")

    def shrink(self) -> Remark:
        if self.gamma == 1:
            return self.remark(
                "Each step of delay multiplies by the discount γ. At 1, nothing shrinks."
            )
        return self.remark(
            "Later counts for less: each step of delay multiplies by a discount, γ = {gamma}."
        )

    def value(self) -> Remark:
        if self.is_certain:
            return self.remark(
                "A state's value is its return under best play: {total} where this walk began."
            )
        return self.remark(
            "This walk returned {total}. Value is the average over all such walks: {value}."
        )

    def description(self) -> str:
        template, facts = self.remark(
            "The rewards of a walk of {steps}, discounted by gamma {gamma}, add up to the return "
            "{total}: the first reward plus gamma times the next return, {next}."
        )
        return template.format_map(facts)


_G = (Piece("𝐺", "value", "whole"), Piece(" = "))
