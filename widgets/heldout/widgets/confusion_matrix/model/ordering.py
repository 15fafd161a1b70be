"""The order of a confusion matrix's cells and classes."""

from itertools import product

import numpy as np

from ....validation import Array


def rank_cells(matrix: Array) -> Array:
    """Return (row, column) pairs of the off-diagonal cells, the diagonal, then the empty cells.

    Each set is in descending order of count, and ties are in row-major order.

    >>> rank_cells(np.array([[5, 0], [2, 9]])).tolist()
    [[1, 0], [1, 1], [0, 0], [0, 1]]
    """
    keys = [-matrix, np.eye(len(matrix), dtype=bool), matrix == 0]
    indices = np.lexsort([key.ravel() for key in keys])
    return np.column_stack(np.divmod(indices, len(matrix)))


def order_by_confusion(matrix: Array) -> Array:
    """Return a permutation of the classes that makes frequently confused classes adjacent.

    This is the leaf order of average-linkage clustering. The similarity of two classes is the sum
    of the rates at which each is predicted as the other.

    >>> order_by_confusion(np.array([[5, 0, 3], [0, 8, 0], [2, 0, 6]])).tolist()
    [0, 2, 1]
    """
    totals = matrix.sum(axis=1, keepdims=True)
    rates = matrix / np.where(totals > 0, totals, 1)
    similarity = rates + rates.T
    linkage = similarity.copy()
    np.fill_diagonal(linkage, -np.inf)
    clusters = {code: [code] for code in range(len(matrix))}
    while len(clusters) > 1:
        first, second = divmod(int(linkage.argmax()), len(matrix))
        left, right = clusters[first], clusters.pop(second)
        merged = (len(left) * linkage[first] + len(right) * linkage[second]) / len(left + right)
        linkage[first] = linkage[:, first] = merged
        linkage[second] = linkage[:, second] = -np.inf
        # Orient the two clusters so that their most similar ends are adjacent.
        left, right = max(
            product([left, left[::-1]], [right, right[::-1]]),
            key=lambda pair: similarity[pair[0][-1], pair[1][0]],
        )
        clusters[first] = left + right
    return np.array(clusters.popitem()[1])
