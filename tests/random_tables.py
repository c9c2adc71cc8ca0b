"""Problem files that are tables of transitions."""

import numpy as np
import tomli_w


def table_file(folder, rows, **keys):
    path = folder / "table.toml"
    path.write_text(tomli_w.dumps({"transitions": rows, **keys}), encoding="utf-8")
    return path


def random_table(folder, seed, states):
    """`states` is a count or their names. The last is a terminal, which `go` may lead towards."""
    rng = np.random.default_rng(seed)
    names = [f"s{i}" for i in range(states)] if isinstance(states, int) else states
    rows = []
    for s, name in enumerate(names[:-1]):
        for action in ("go", "wait"):
            reached = set(rng.integers(len(names), size=1 + (action == "wait")).tolist())
            reached |= {s + 1} if action == "go" else set()
            for t in sorted(reached):
                rows.append([name, action, names[t], 1 / len(reached), int(rng.integers(-3, 6))])
    return table_file(folder, rows, start=names[0], gamma=0.5)
