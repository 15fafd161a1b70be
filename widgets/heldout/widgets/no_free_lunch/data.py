"""Every Boolean function of three bits, and the ones that the widget offers as its hidden rule.

A function is an integer from 0 to 255: its eight binary digits are its labels for 000, 001, … 111.
"""

from itertools import product

import numpy as np

INPUTS = np.array(list(product([0, 1], repeat=3)))
#: The truth table of each function: 256 × 8.
FUNCTIONS = np.array(list(product([0, 1], repeat=len(INPUTS))))

NAMED_RULES = {
    0b01111101: "(a XOR b) OR c",
    0b00010111: "Two or more 1s",
    0b01010101: "The last bit, c",
    0b01101001: "An odd number of 1s",
}
