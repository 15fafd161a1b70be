"""The definitions of the two environments: a grid world and a three-armed bandit."""

#: D is the depot, # a building, k the kiosk and F the factory.
GRID = (
    "......F",
    ".#.#...",
    "..D..#.",
    "k#.#...",
    ".......",
)
N_ROWS, N_COLUMNS = len(GRID), len(GRID[0])
#: The symbol of each cell. The index of a cell is ``row * N_COLUMNS + column``.
CELL_SYMBOLS = "".join(GRID)
N_CELLS = len(CELL_SYMBOLS)
DEPOT, KIOSK, FACTORY = map(CELL_SYMBOLS.index, "DkF")
STREETS = tuple(cell for cell, symbol in enumerate(CELL_SYMBOLS) if symbol == ".")
BUILDINGS = tuple(cell for cell, symbol in enumerate(CELL_SYMBOLS) if symbol == "#")

#: The reward for entering each terminal cell.
TERMINAL_REWARDS = {KIOSK: 3.0, FACTORY: 10.0}
ROADWORKS_REWARD = -3.0
#: An episode that has not reached a terminal cell is truncated after this many steps.
MAX_STEPS = 60
#: The (column, row) offset of each action.
ACTIONS = {"north": (0, -1), "east": (1, 0), "south": (0, 1), "west": (-1, 0)}

#: The mean reward of each arm of the bandit, and the standard deviation that all arms share.
ARM_MEANS = {"Harbour": 5.0, "Old town": 4.0, "Hillside": 7.0}
ARM_STANDARD_DEVIATION = 1.5


def _find_transitions(cell: int) -> dict[int, int]:
    row, column = divmod(cell, N_COLUMNS)
    transitions = {}
    for action, (column_offset, row_offset) in enumerate(ACTIONS.values()):
        next_row, next_column = row + row_offset, column + column_offset
        next_cell = next_row * N_COLUMNS + next_column
        if 0 <= next_row < N_ROWS and 0 <= next_column < N_COLUMNS and next_cell not in BUILDINGS:
            transitions[action] = next_cell
    return transitions


#: For each non-terminal cell, a mapping from each valid action's index to the next cell.
TRANSITIONS = {cell: _find_transitions(cell) for cell in (DEPOT, *STREETS)}
