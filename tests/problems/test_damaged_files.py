"""A damaged file is read as a sound problem or refused in one line; nothing else may happen."""

import random

import numpy as np
import pytest

from bellman_core import BadInput, catalogue, load, solve

PIECES = [
    *".#S,;|\t\n\r\"'[]{}=/-+e09 C^>\\\0",
    *["nan", "inf", "1e400", "9" * 400, "−", "é", "true", "[]", "{}", '""', "[[1]]", "2020-01-01"],
    *["```\n", "\nwind = ", "\nmoves = ", "\nstart = ", "\n[cells.a]\n", "\nslip = 1\n", "\x1b"],
]
SAMPLES = {
    "grid": [". . +1\n# . -1\nS . 0.5\n", ".;.;1\n#;.;-1\nS;.;.\n"]
    + [catalogue.grids()[name].read_text() for name in ("sutton-5x5", "race-car", "random-walk")]
    + ['wind = [0, 1]\nterminal = "entry"\ngrid = ["C 1", "S ."]\ncells.C.to = "S"\n'],
    "policy": ["> > .\n# ^ .\n> ^< v\n", '"0,0" = "up"\n"0,1" = {up = 0.5, left = 0.5}\n'],
}


def damaged(text, rng):
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(text) + 1)
        if rng.random() < 0.3 and "= " in text[at:]:  # a value of the wrong kind
            at = text.index("= ", at) + 2
            text = text[:at] + rng.choice(PIECES) + "\n" + text[at:].partition("\n")[2]
        else:
            text = text[:at] + rng.choice([*PIECES, ""]) + text[at + rng.choice([0, 0, 1, 4]) :]
    return text


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("option", SAMPLES)
def test_damaged_files(tmp_path, option, seeds=range(1000)):
    path, refused, small = tmp_path / "file", 0, load("3x3")
    for seed in seeds:
        rng = random.Random(seed)
        path.write_bytes(damaged(rng.choice(SAMPLES[option]), rng).encode())
        try:
            trace = solve(**{"grid": small, option: path}, sweeps=2)
        except BadInput as error:
            assert str(error).startswith(str(path)) and "\n" not in str(error), seed
            refused += 1
        else:
            mdp = trace.problem.mdp
            assert np.isfinite(trace.values).all() and "Walk" in str(trace).title(), seed
            assert mdp.expect(np.ones(len(mdp.reward))) == pytest.approx(1), seed
    assert 0 < refused < len(seeds)
