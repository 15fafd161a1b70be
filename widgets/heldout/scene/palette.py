"""The colour palette. A mark names a role, and each renderer maps the role to a colour."""

#: role -> (colour in the light theme, colour in the dark theme)
PALETTE: dict[str, tuple[str, str]] = {
    "surface": ("#ffffff", "#171b24"),
    "wash": ("#f4f5f8", "#212733"),
    "faint": ("#dfe2e9", "#333b4b"),
    "muted": ("#626b7d", "#9ba5b8"),
    "ink": ("#1b2130", "#e9ecf3"),
    "train": ("#2b6cd4", "#6ca6ff"),
    "validation": ("#dd8500", "#f6b24b"),
    "test": ("#6a3d9e", "#c9a6f5"),
    "positive": ("#d6336c", "#ff7ba6"),
    "negative": ("#14889c", "#4fc4d6"),
    "model": ("#4338ca", "#a2a0ff"),
    "truth": ("#1b2130", "#e9ecf3"),
    "baseline": ("#7d8697", "#8b95a8"),
    "bias": ("#14889c", "#4fc4d6"),
    "variance": ("#d6336c", "#ff7ba6"),
    "noise": ("#9aa2b1", "#727d92"),
    "good": ("#12805c", "#4fd1a1"),
    "bad": ("#cc3311", "#ff8a6b"),
    "group0": ("#2b6cd4", "#6ca6ff"),
    "group1": ("#dd8500", "#f6b24b"),
    "group2": ("#12805c", "#4fd1a1"),
    "group3": ("#d6336c", "#ff7ba6"),
    "group4": ("#6a3d9e", "#c9a6f5"),
    "group5": ("#2ba3cf", "#8adcf7"),
    "group6": ("#8a5a2b", "#cfa277"),
    "group7": ("#626b7d", "#9ba5b8"),
}


def build_css_variables() -> str:
    """Return a ``--ho-<role>`` declaration for every role, following the CSS ``color-scheme``.

    Examples
    --------
    >>> build_css_variables().split(";")[0]
    '--ho-surface:light-dark(#ffffff,#171b24)'
    """
    return "".join(
        f"--ho-{role}:light-dark({light},{dark});" for role, (light, dark) in PALETTE.items()
    )
