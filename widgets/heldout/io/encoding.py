"""Detect the character encoding of a text file, and convert the file to UTF-8."""

import codecs
import math
import re

import charset_normalizer

from ..validation.columns import format_values
from .report import Report, truncate_text

ENCODINGS = {
    "utf_8": "UTF-8",
    "utf_16": "UTF-16",
    "cp1252": "Windows-1252 (Western European)",
    "cp1250": "Windows-1250 (Central European)",
    "cp1251": "Windows-1251 (Cyrillic)",
    "cp1253": "Windows-1253 (Greek)",
    "gb18030": "GB 18030 (Chinese)",
    "cp932": "Shift JIS (Japanese)",
    "cp949": "Windows-949 (Korean)",
}


def convert_to_utf8(data: bytes, encoding: str | None, report: Report) -> bytes:
    """Return ``data`` in UTF-8, without a byte-order mark."""
    report.decisions["encoding"] = name = encoding or detect_encoding(data)
    if not encoding and name == "utf_8":
        return data.removeprefix(codecs.BOM_UTF8)
    try:
        text = data.decode(name).removeprefix("\ufeff")
    except (LookupError, UnicodeError) as error:
        raise ValueError(f"encoding is {name!r}, which fails: {error}.") from None
    if not encoding and name != "utf_16":
        start = max(0, next(re.finditer(r"[^\0-\x7f]|$", text)).start() - 20)
        words = dict.fromkeys(re.findall(r"\w*[^\0-\x7f]\w*", text[start : start + 2_000]))
        report.warnings.append(
            f"The file is not Unicode. Read as {ENCODINGS[name]}, it has "
            f"{format_values(map(truncate_text, words), 3)}. If that is wrong, pass encoding=."
        )
    return text.encode()


def detect_encoding(data: bytes) -> str:
    """Return the first of UTF-8, UTF-16 with a byte-order mark and Windows-1252 that is valid."""
    # A one-byte sample disables the ranking, which misdetects short tables, such as one with £12.
    match = charset_normalizer.from_bytes(
        data, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=["utf_8", "utf_16", "cp1252"]
    ).best()
    if match is None:
        raise ValueError("The file is not text in a known encoding. Pass encoding=, or use UTF-8.")
    return match.encoding
