"""Formatting of numbers and labels for display. NaN is always shown as "undefined"."""

import math
from collections import Counter
from collections.abc import Callable, Iterable

UNDEFINED = "undefined"
MAX_LABEL_LENGTH = 30


def number(value: float, decimals: int | None = None) -> str:
    """Format a number with thousands separators and a typographic minus sign.

    Parameters
    ----------
    value : float
        The number to format.
    decimals : int, optional
        Decimal places. By default, three significant digits, or none from 1,000 up.

    Examples
    --------
    >>> number(1234.5), number(-0.012345), number(0.5, 2), number(float("nan"))
    ('1,234', '−0.0123', '0.50', 'undefined')
    """
    if math.isnan(value):
        return UNDEFINED
    if decimals is not None and abs(value) < 1e12:
        text = f"{value:z,.{decimals}f}"
    else:
        text = f"{value:,.0f}" if 999.5 <= abs(value) < 1e12 else f"{value:z.3g}"
    return text.replace("-", "−")


def percent(share: float, decimals: int = 0) -> str:
    """Format a proportion as a percentage.

    Parameters
    ----------
    share : float
        The proportion, where 1 is 100%.
    decimals : int
        Decimal places. More are added if ``0 < share < 1`` would round to 0% or 100%.

    Examples
    --------
    >>> percent(0.256), percent(0.9996), percent(1e-7)
    ('26%', '99.96%', '<0.01%')
    """
    if math.isnan(share):
        return UNDEFINED
    while 0 < share < 1 and round(100 * share, decimals) in (0, 100):
        if decimals >= 2:
            return "<0.01%" if share < 0.5 else ">99.99%"
        decimals += 1
    return number(100 * share, decimals) + "%"


def interval(low: float, high: float, form: Callable[[float], str] = percent) -> str:
    """Format an interval.

    Parameters
    ----------
    low, high : float
        The bounds. If either is NaN, the interval is "undefined".
    form : callable
        Formats one bound.

    Examples
    --------
    >>> interval(0.376, 0.964), interval(1.5, 2, number)
    ('38% to 96%', '1.5 to 2')
    """
    return UNDEFINED if math.isnan(low + high) else f"{form(low)} to {form(high)}"


def count(amount: float, noun: str = "", plural: str = "") -> str:
    """Format a count with its noun.

    Parameters
    ----------
    amount : float
        The count. A weighted count may be fractional.
    noun : str
        The singular noun. If empty, only the number is returned.
    plural : str
        The plural noun, if it is not ``noun + "s"``.

    Examples
    --------
    >>> count(1, "case"), count(1200, "person", "people"), count(2.5)
    ('1 case', '1,200 people', '2.5')
    """
    text = f"{amount:,.0f}" if float(amount).is_integer() else number(amount)
    if not noun:
        return text
    return f"{text} {noun}" if amount == 1 else f"{text} {plural or noun + 's'}"


def truncate_label(label: object, max_length: int = MAX_LABEL_LENGTH) -> str:
    """Return ``label`` as a string of at most ``max_length`` characters."""
    text = str(label)
    return text if len(text) <= max_length else text[: max_length - 1] + "…"


def truncate_labels(labels: Iterable[object], max_length: int = MAX_LABEL_LENGTH) -> list[str]:
    """Truncate labels and keep them distinct: by their suffix or, failing that, by numbering.

    >>> truncate_labels(["Teaching Hospital North", "Teaching Hospital South", "Clinic"], 12)
    ['Teach… North', 'Teach… South', 'Clinic']
    """
    originals = list(map(str, labels))
    prefix_counts = Counter(truncate_label(text, max_length) for text in originals)
    truncated = [
        text[: (max_length - 1) // 2] + "…" + text[-(max_length // 2) :]
        if prefix_counts[truncate_label(text, max_length)] > 1 and len(text) > max_length
        else truncate_label(text, max_length)
        for text in originals
    ]
    counts = Counter(truncated)
    return [
        truncate_label(f"{ordinal}. {original}", max_length) if counts[text] > 1 else text
        for ordinal, (original, text) in enumerate(zip(originals, truncated, strict=True), 1)
    ]


def quote_label(label: object) -> str:
    """Truncate a class label for use in a sentence, and quote it if it is a string.

    >>> quote_label("fraud"), quote_label(1)
    ('“fraud”', '1')
    """
    return f"“{truncate_label(label)}”" if isinstance(label, str) else truncate_label(label)
