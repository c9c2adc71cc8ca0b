"""How large a problem and its solution may be. Past these, we refuse rather than swap or hang."""

from bellman_core.errors import BadInput

FILE_BYTES = 16_000_000
STATES = 160_000  # a 400x400 board
DRAWN_STATES = 62_500  # 250x250: some scenes hold several whole traces at once
OUTCOMES = 5_000_000
MAGNITUDE = 1e100  # of any number given: sums of these stay far from overflow

SWEEPS = 250_000
RECORDED_NUMBERS = 150_000_000  # 1.2 GB
OUTCOME_VISITS = 20_000_000_000  # over all sweeps
POLICY_ITERATION_STATES = 50_000
POLICY_ITERATION_ROUNDS = 1_000

EPISODES = 100_000
RUNS = 1_000
LEARNING_STEPS = 10_000_000  # in one run, were every episode as long as it may be


def check(count: int, limit: int, what: str, where: str) -> None:
    if count > limit:
        raise BadInput(f"{where}: {count:,} {what} is over the limit of {limit:,}")
