"""A caption as a person would read it aloud."""

import re
import unicodedata

from num2words import num2words

_DIGITS = ("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine")
_LONGEST_WHOLE = 15  # digits; a longer run is a name, read digit by digit
_NUMBER = r"(?:\d+(?:\.\d+)?|(?<![\w.])\.\d+)"
_LETTER = r"[^\W\d_]"

# The voice reads a lone "a" as the article, and guesses wrongly at these names.
_LETTER_A = "eigh"
_NAMES = {
    "SARSA": "sarsa",
    "RAND": "Rand",
    "GAE": f"G {_LETTER_A} E",
    "DQN": "D Q N",
    "TD": "T D",
    "MDPs": "M D P's",
    "MDP": "M D P",
    "Banach": "Bahnahk",
    "argmax": "arg max",
    "vs": "versus",
}
_SYMBOLS = {
    "≈": "is about",
    "=": "equals",
    "≠": "is not",
    "≤": "is at most",
    "≥": "is at least",
    "<": "is less than",
    ">": "is more than",
    "×": "times",
    "·": "times",
    "*": "times",
    "÷": "over",
    "+": "plus",
    "−": "minus",
    "±": "plus or minus",
    "%": "percent",
    "∞": "infinity",
    "′": "prime",
    "″": "double prime",
    "²": "squared",
    "³": "cubed",
    "^": "to the power",
    "√": "the square root of",
    "Σ": "the sum of",
    "∑": "the sum of",
    "→": "to",
    "←": "becomes",
    "&": "and",
    "λ": "lambda",  # Unicode spells it "lamda"
    "π": "pie",
}

# Minus, point and times. Left alone, these voices drop signs and read 2.125 as thousands.
_ELSEWHERE = {
    "de": ("minus", "Komma", "mal"),
    "es": ("menos", "coma", "por"),
    "fr": ("moins", "virgule", "fois"),
    "it": ("meno", "virgola", "per"),
    "nl": ("min", "komma", "keer"),
    "pl": ("minus", "przecinek", "razy"),
    "pt": ("menos", "vírgula", "vezes"),
    "ru": ("минус", "точка", "умножить на"),
}
_THOUSANDS = r"(?<![\w,.(])(?<![Cc]ell )(?<![Ss]tate )[1-9]\d{0,2}(?:,\d{3})+(?!,?\d)"

# In order: each rule sees what the ones before it left.
_PHRASES = (
    (_THOUSANDS, lambda m: m[0].replace(",", "")),
    (r"(?<=\d),(?=\d)", ", "),  # a cell's row and column
    (r"(?<=\d)(?:–|\.\.)(?=\d)", " to "),
    (r"(?<![\w)])[-–](?=\.?\w)|(?<=\de)-(?=\d)|(?<=[\d)] )-(?= [\d(])", "−"),
    (r"(?<=\d)e\+?(−?\d+)\b", r" times ten to the \1"),
    (r"(?<=\d)x(?=\d)", " by "),
    (r"(?<=\d) ?/ ?(?=\d)", " over "),
    (r"(?<![\d.])\b1 ?km\b", "1 kilometre"),
    (rf"(?<!{_LETTER})km\b", " kilometres"),
    (rf"\b({_LETTER})['’](?!\w)", r"\1′"),
    (rf"\b({_LETTER})\*(?![\w(] ?\d|\d)", r"\1 star"),
    (rf"\b({_LETTER}(?: star)?)\(([^()]*)\)", r"\1 of \2"),
    (r"\ba(?=[′,:.]| (?:is|lands|equals)\b| [=+−])|(?<=, )a$", _LETTER_A),
    (r"(?<=[\w,=] )A\b|\bA(?= (?:is|and|=) )", _LETTER_A),
    (rf"\b({'|'.join(_NAMES)})\b", lambda m: _NAMES[m[1]]),
    (r"\b(1[89]\d0|20\d0)s\b", lambda m: re.sub("y$", "ie", _year(m[1])) + "s"),
    (r"\b([Ii]n|[Ss]ince) (1[89]\d\d|20\d\d)\b(?!\.\d| \w+s\b)", lambda m: f"{m[1]} {_year(m[2])}"),
    (r"\((1[89]\d\d|20\d\d)\)", lambda m: f"({_year(m[1])})"),
    (r"\b(\d{1,9})(?:st|nd|rd|th)\b", lambda m: num2words(int(m[1]), to="ordinal")),
    (_NUMBER, lambda m: f" {_number(m[0])} "),
    ("|".join(map(re.escape, _SYMBOLS)), lambda m: f" {_SYMBOLS[m[0]]} "),
    (r"(?<![Α-ω])[Α-Ωα-ω](?![Α-ω])", lambda m: f" {unicodedata.name(m[0]).split()[-1].lower()} "),
    (r"(?<= )-(?=\w)|(?<=\w)-(?= )", ""),
)


def speakable(caption: str, language: str = "en") -> str:
    """`language` is the voice's. Outside English, the voice names digits and letters itself."""
    if language == "en":
        for pattern, words in _PHRASES:
            caption = re.sub(pattern, words, caption)
    else:
        minus, point, times = _ELSEWHERE.get(language, ("minus", "point", "×"))
        caption = re.sub(r"(?<=\d)e(−?\d+)\b", r" × 10 ^ \1", caption)
        caption = re.sub(r"(?<=\d)\.(\d+)", lambda m: f" {point} {' '.join(m[1])}", caption)
        caption = re.sub(r"−|(?<!\w)-(?=\d)", f" {minus} ", caption).replace("×", f" {times} ")
    # Piper takes whatever stands in double square brackets for phonemes.
    words = " ".join(re.sub(r'[\[\]{}“”"_\x00-\x1f]', " ", caption).split())
    return re.sub(r" (?=[,.:;?!)])|(?<=\() ", "", words)


def _number(digits: str) -> str:
    whole, _, fraction = digits.partition(".")
    if len(whole) > _LONGEST_WHOLE:
        words = _one_by_one(whole)
    else:
        words = num2words(int(whole or 0)).replace(",", "")
    fraction = fraction.rstrip("0")
    return f"{words} point {_one_by_one(fraction)}" if fraction else words


def _one_by_one(digits: str) -> str:
    return " ".join(_DIGITS[int(digit)] for digit in digits)


def _year(digits: str) -> str:
    return str(num2words(int(digits), to="year"))
