from decimal import Decimal

import numpy as np
import pytest

from bellman_core.explain.numbers import fixed, parsed, signed, trimmed


@pytest.mark.parametrize(
    ("x", "decimals", "text"),
    [
        (0.0625, 3, "0.063"),
        (0.06249999999999999, 3, "0.063"),
        (0.0624999, 3, "0.062"),
        (-1.75, 1, "−1.8"),
        (2.5, 0, "3"),
        (0.9, 3, "0.900"),
        (-0.0, 3, "0"),
        (-2.5e-5, 3, "−3e−5"),
        (9.6e-5, 3, "1e−4"),
        (0.0005, 3, "0.001"),
        (9_999_999, 1, "9999999.0"),
        (1e7, 3, "1e7"),
        (-6.561e8, 2, "−6.56e8"),
        (np.float32(0.5), 1, "0.5"),
        (np.int64(3), 1, "3.0"),
    ],
)
def test_fixed(x, decimals, text):
    assert fixed(x, decimals) == text


def test_trimmed_and_signed():
    assert [*map(trimmed, (0.9, 100, 2 / 3, 1e10, 1.5e20))] == [
        "0.9",
        "100",
        "0.6667",
        "1e10",
        "1.5e20",
    ]
    assert trimmed(100, 0) == "100"
    assert [*map(signed, (1, -1, 0, 1e-9))] == ["+1", "−1", "0", "+1e−9"]


def test_what_is_printed_reads_back_close_and_never_as_zero():
    rng = np.random.default_rng(0)
    for x in rng.normal(size=500) * 10.0 ** rng.integers(-30, 30, 500):
        back = parsed(fixed(x, 3))
        assert back != 0 and (back < 0) == (x < 0)
        assert abs(back - Decimal(x)) <= max(0.0005, abs(x) * 0.0005)
