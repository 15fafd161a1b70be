"""Normalize the whitespace, Unicode form and spelling variants of text cells."""

import re
import unicodedata
from collections.abc import Callable, Iterable

import pandas as pd

from .numbers import is_number

_INVISIBLE = re.compile("[\0\u200b\ufeff]")
_SPREADSHEET_ERRORS = {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!"}
_FULL_WIDTH = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)}
_PUNCTUATION = str.maketrans("’–", "'-")
#: Case matters in symbols (Co, CO) and genotypes (AABB, aabb), but not in these short words.
_SYMBOL = re.compile(r"(?!(?:[mfynt]|no|ok|ja|s[ií]|uk|us|eu)$)(?:\w\w?|(?:(\w)\1)+)", re.I)
_TOKEN = re.compile(r"\d+(?:st|nd|rd|th)\b|[^\W_]+(?:'[^\W_]+)?", re.I)


def clean_cell(cell: str) -> str:
    """Trim a cell, normalize its accents and digits, and remove a spreadsheet error value."""
    if not cell.isascii():
        cell = unicodedata.normalize("NFC", _INVISIBLE.sub("", cell))
        cell = half_width if is_number(half_width := cell.translate(_FULL_WIDTH)) else cell
    return "" if (cell := cell.strip()) in _SPREADSHEET_ERRORS else cell


def normalize_category(text: str) -> str:
    """Return a key that is equal for two spellings of one category.

    Case is ignored in words, and kept in symbols and identifiers.

    >>> [normalize_category(text) for text in ("Yes", "YES. ", "Tp53", "Aa")]
    ['yes', 'yes', 'Tp53', 'Aa']
    """
    key = " ".join(clean_cell(text).translate(_FULL_WIDTH | _PUNCTUATION).split())
    key = key.removesuffix(".") or key
    return key if _SYMBOL.fullmatch(key) else _TOKEN.sub(_fold_word, key)


def fold_case(text: str) -> str:
    return normalize_category(text).casefold()


def _fold_word(match: re.Match[str]) -> str:
    word = match[0]
    is_word = word.replace("'", "").isalpha() or word[:-2].isdigit()
    has_standard_case = word.isupper() or word[1:].islower() or len(word) == 1 or word.istitle()
    return word.casefold() if is_word and has_standard_case else word


def find_respellings(cells: Iterable[str], get_key: Callable[[str], str]) -> dict[str, str]:
    """Map each cell to the first cell with the same ``get_key`` value, if the two differ."""
    first_by_key: dict[str, str] = {}
    return {
        cell: canonical
        for cell in cells
        if (canonical := first_by_key.setdefault(get_key(cell), cell)) != cell
    }


def match_categories(values: pd.Series[str], categories: Iterable[str]) -> pd.Series[str]:
    """Replace each value with the category that has its key, if there is exactly one.

    >>> match_categories(pd.Series(["yes", "Maybe"]), ["Yes", "No"]).tolist()
    ['Yes', 'Maybe']
    """
    keys = pd.Series({name: normalize_category(name) for name in categories}, dtype="str")
    category_by_key = {key: name for name, key in keys.drop_duplicates(keep=False).items()}
    replacements = {
        v: category_by_key.get(normalize_category(v), v) for v in values.dropna().unique()
    }
    return values.map(replacements).astype(values.dtype)
