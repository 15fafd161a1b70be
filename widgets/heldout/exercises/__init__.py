"""Self-checking exercises.

The five question types are plain HTML and need no kernel, so they work in JupyterLab, under Voilà,
on a slide and in an export. `Write` checks a student's function in the kernel. Text supports
`backticks`, *italics* and **bold**; everything else is escaped.
"""

from ._code import Verdict, Write
from ._questions import Calculate, Choose, Explain, Guess, Sort

__all__ = ["Calculate", "Choose", "Explain", "Guess", "Sort", "Verdict", "Write"]
