"""Policy iteration: evaluate a policy exactly, make it greedy, and repeat until nothing flips.

At gamma 1 a policy may never end. If it is then paid nothing, it is worth 0 and is as good a
choice as any. If it keeps paying, it has no value, and is first pointed towards an exit.
"""

from dataclasses import dataclass

import numpy as np

from bellman_core.problems import limits
from bellman_core.problems.mdp import MDP, Bools, Floats
from bellman_core.problems.problem import Problem
from bellman_core.solvers.backup import (
    NOISE,
    action_values,
    any_pair,
    state_values,
    term_sizes,
    top_pairs,
)
from bellman_core.solvers.planning import checked_policy
from bellman_core.solvers.reach import resting_pairs, steps_to
from bellman_core.solvers.settling import NotSettling
from bellman_core.solvers.trace import Trace, largest_changes

SOLVE_NOISE = 1e-11  # relative; a linear solve rounds more than a single backup does
ADVICE = "use a --gamma below 1"


@dataclass(frozen=True, eq=False)
class Round:
    policy: Floats  # [P] the chances that were evaluated
    values: Floats  # [S] exactly what they are worth
    improved: Floats  # [P] the next round's policy
    flipped: Bools  # [S] where the two differ; nowhere in the last round


@dataclass(frozen=True, eq=False)
class PolicyIteration:
    trace: Trace  # values[k] are those of round k, counted from 1
    rounds: tuple[Round, ...]
    given: Floats  # [P] the policy asked for: round 1's, except where redirected
    redirected: Bools  # [S] where, at gamma 1, it would have gone on paying for ever


def iterate_policies(problem: Problem, policy: Floats | None = None) -> PolicyIteration:
    """Start from `policy`, or from each state's first action. An old action is kept on a tie."""
    mdp = problem.mdp
    limits.check(len(mdp.states), limits.POLICY_ITERATION_STATES, "states", "policy iteration")
    everything = np.ones(len(mdp.pair_state), dtype=bool)
    given = _first(mdp, everything) if policy is None else checked_policy(mdp, policy)
    policy = _redirected(mdp, given) if mdp.gamma == 1 else given
    rounds: list[Round] = []
    most = min(limits.POLICY_ITERATION_ROUNDS, limits.RECORDED_NUMBERS // (len(given) + 1))
    while not rounds or rounds[-1].flipped.any():
        if len(rounds) == most:
            raise NotSettling(
                f"the policy still changes after {most:,} rounds", "use value iteration"
            )
        values = evaluate(mdp, policy)
        improved = _improved(mdp, policy, values)
        rounds.append(Round(policy, values, improved, any_pair(mdp, improved != policy)))
        policy = improved
    table = np.array([problem.initial_values, *(each.values for each in rounds)])
    trace = Trace(problem, "policy-iteration", table, largest_changes(table), converged=True)
    return PolicyIteration(trace, tuple(rounds), given, any_pair(mdp, rounds[0].policy != given))


def evaluate(mdp: MDP, chances: Floats) -> Floats:
    """[S] a policy's exact values, by solving v = r + gamma P v."""
    from scipy.sparse import csc_array, eye_array
    from scipy.sparse.linalg import splu

    used, count = chances > 0, len(mdp.states)
    paid = state_values(mdp, action_values(mdp, np.zeros(count)), chances)
    idle = steps_to(mdp, paid != 0, used) < 0  # worth exactly 0, whether or not play ends
    if mdp.gamma == 1:
        for s in np.flatnonzero(steps_to(mdp, idle | mdp.is_terminal, used) < 0):
            raise _endless(mdp.states[s])
    state = mdp.pair_state[mdp.outcome_pair]
    weight = mdp.gamma * chances[mdp.outcome_pair] * mdp.probability * ~idle[state]
    onward = csc_array((weight, (state, mdp.next_state)), shape=(count, count))
    onward.eliminate_zeros()
    # The diagonal dominates, so no pivoting is needed; without it tiny values keep their digits.
    factors = splu(eye_array(count, format="csc") - onward, diag_pivot_thresh=0)
    values: Floats = factors.solve(paid)
    values[np.abs(values) <= NOISE * factors.solve(np.abs(paid))] = 0
    return np.where(mdp.is_terminal, mdp.terminal_value, values)


def _endless(state: str) -> NotSettling:
    reason = f"play from state {state} never ends, so at gamma 1 it has no value"
    return NotSettling(reason, ADVICE)


def _improved(mdp: MDP, policy: Floats, values: Floats) -> Floats:
    best = top_pairs(mdp, action_values(mdp, values), SOLVE_NOISE * term_sizes(mdp, values))
    outdone = any_pair(mdp, (policy > 0) & ~best)
    if outdone.any():
        kept = best & (policy > 0)
        choices = np.where(any_pair(mdp, kept)[mdp.pair_state], kept, best)
        return np.where(outdone[mdp.pair_state], _first(mdp, choices), policy)
    if mdp.gamma < 1:
        return policy
    # Never ending, unpaid, only ever ties in a one-step comparison, yet it beats any loss.
    resting = resting_pairs(mdp, (values < 0)[mdp.pair_state])
    return np.where(any_pair(mdp, resting)[mdp.pair_state], _first(mdp, resting), policy)


def _redirected(mdp: MDP, policy: Floats) -> Floats:
    """`policy`, except that states where it can only go on paying head for an exit or rest."""
    used = policy > 0
    pays = any_pair(mdp, used & (action_values(mdp, np.zeros(len(mdp.states))) != 0))
    stuck = steps_to(mdp, mdp.is_terminal | (steps_to(mdp, pays, used) < 0), used) < 0
    resting = resting_pairs(mdp, stuck[mdp.pair_state])
    steps = steps_to(mdp, ~stuck | any_pair(mdp, resting))
    for s in np.flatnonzero(steps < 0):
        raise _endless(mdp.states[s])
    # The action likeliest to get nearer: one that only might would take too long to evaluate.
    nearer = steps[mdp.next_state] < steps[mdp.pair_state[mdp.outcome_pair]]
    progress = mdp.expect(nearer.astype(float)) + resting
    heading = top_pairs(mdp, progress, np.zeros_like(progress))
    return np.where(stuck[mdp.pair_state], _first(mdp, heading), policy)


def _first(mdp: MDP, chosen: Bools) -> Floats:
    """The policy that takes each state's first `chosen` pair."""
    pairs = np.flatnonzero(chosen)
    chances = np.zeros(len(chosen))
    chances[pairs[np.unique(mdp.pair_state[pairs], return_index=True)[1]]] = 1
    return chances
