"""The one way that numbers are written, on screen and in tables."""

import math
from decimal import ROUND_HALF_UP, Context, Decimal

MINUS = "−"
LARGE = 10**7  # from here on, an exponent is shorter than the digits
TINY = Decimal("1e-4")  # and below here, with many decimals

# Rounding first to 13 digits recovers the 0.0625 that arithmetic left as 0.06249999999999999.
_DENOISE = Context(prec=13)
_HALF_UP = Context(prec=60, rounding=ROUND_HALF_UP)


def fixed(x: float | Decimal, decimals: int) -> str:
    """`x` to so many decimals, halves away from zero. Only a true zero is written as 0."""
    if not math.isfinite(x):
        return "?" if math.isnan(x) else "∞" if x > 0 else MINUS + "∞"
    if x == 0:
        return "0"
    exact = _DENOISE.create_decimal(x if isinstance(x, Decimal) else float(x))
    if abs(exact) >= LARGE:
        return _scientific(exact, digits=1 + min(decimals, 3))
    rounded = _HALF_UP.quantize(exact, Decimal(1).scaleb(-decimals))
    if not rounded:
        return _scientific(exact, digits=1)
    if decimals > 6 and abs(rounded) < TINY:
        return _scientific(rounded, digits=13)
    return f"{rounded:f}".replace("-", MINUS)


def trimmed(x: float | Decimal, decimals: int = 4) -> str:
    """As `fixed`, without trailing zeros: for gamma, rewards and chances."""
    text = fixed(x, decimals)
    return text.rstrip("0").rstrip(".") if "." in text and "e" not in text else text


def signed(x: float | Decimal, decimals: int = 4) -> str:
    """As `trimmed`, with a plus sign on gains: for terminals and rewards."""
    return ("+" if x > 0 else "") + trimmed(x, decimals)


def parsed(text: str) -> Decimal:
    """The number that a reader would type into a calculator."""
    return Decimal(text.replace(MINUS, "-").replace("∞", "Infinity"))


def _scientific(exact: Decimal, digits: int) -> str:
    rounded = Context(prec=digits, rounding=ROUND_HALF_UP).normalize(exact)
    return f"{rounded:e}".replace("e+", "e").replace("-", MINUS)
