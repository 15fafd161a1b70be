"""The sentence, the footnote and the display labels of `ClusterExplorer`."""

from typing import Any

import numpy as np

from ...scene import Term, count, number, percent
from ...scene.formatting import truncate_label
from .data import MAX_PLOTTED_ROWS, MAX_SEARCH_ROWS
from .model.state import ClusterResult, ClusterState, get_best_run, get_dataset

QUESTION = "What is there without labels?"
GROUP_ROLES = np.array([f"group{index}" for index in range(8)])
#: The reduction in relative inertia above which the sentence reports a better initialization.
INERTIA_TOLERANCE = 0.02


def get_group_role(codes: Any) -> Any:
    """Return the color role of a cluster or class code, or of each code in an array."""
    return GROUP_ROLES[codes % len(GROUP_ROLES)]


def format_name(name: Any) -> str:
    """Truncate the name of a feature or class."""
    return truncate_label(name, 24)


def build_pending_sentence(state: ClusterState) -> list[str | Term]:
    return [f"Looking for clusters among {_format_row_count(state)}."]


def build_sentence(state: ClusterState, result: ClusterResult) -> list[str | Term]:
    """Describe the current step or, after convergence, the cluster sizes and inertia."""
    if result.step == 0:
        rows, centers = _format_row_count(state), count(state.n_clusters, "centre")
        return [f"Here are {rows} and no labels. Start with {centers} among them."]
    if result.step < result.n_steps:
        parts = _describe_step(state, result)
    else:
        parts = _describe_clusters(state, result)
    if state.reveal:
        agreement = Term(number(result.adjusted_rand, 2))
        parts += ["Agreement with the true classes is ", agreement, " (by chance, 0)."]
    return parts


def build_note(state: ClusterState) -> str:
    """Attribute the data, define the metrics, and report any subsampling."""
    dataset = get_dataset(state)
    sentences = [dataset.attribution, "Spread: squared distances from the centres."]
    if state.reveal:
        sentences.append("Agreement: the adjusted Rand index.")
    if len(dataset.X) > MAX_PLOTTED_ROWS:
        sentences.append(f"The map shows {MAX_PLOTTED_ROWS:,} rows.")
    if len(dataset.X) > MAX_SEARCH_ROWS:
        sentences.append(f"The curve over k uses {MAX_SEARCH_ROWS:,}.")
    return " ".join(filter(None, sentences))


def _describe_step(state: ClusterState, result: ClusterResult) -> list[str | Term]:
    row_noun = get_dataset(state).row_noun
    if result.step % 2:
        action = f"Each {row_noun} joins its nearest centre"
    else:
        action = f"Each centre moves to the mean of its {row_noun}s"
    inertia = Term(percent(result.spread_left), "model")
    return [f"{action}. That leaves ", inertia, " of the spread. "]


def _describe_clusters(state: ClusterState, result: ClusterResult) -> list[str | Term]:
    n_clusters = state.n_clusters
    noun = "groups" if n_clusters > 1 else "a group"
    parts: list[str | Term] = [
        f"With no labels, k-means sorts {_format_row_count(state)} into {noun}"
    ]
    for index, size in enumerate(np.bincount(result.labels, minlength=n_clusters).tolist()):
        separator = " and " if index == n_clusters - 1 else ", "
        role = "ink" if state.reveal else str(get_group_role(index))
        parts += [separator if index else " of ", Term(count(size), role, f"cluster{index}")]
    if state.reveal:
        parts.append(". ")
    else:
        parts += [", leaving ", Term(percent(result.spread_left), "model"), " of the spread. "]
    if state.starts:
        best_inertia = float(get_best_run(state, n_clusters).relative_inertia[-1])
        if best_inertia < result.spread_left - INERTIA_TOLERANCE:
            parts.append(Term(f"A better start leaves {percent(best_inertia)}. ", "bad"))
    return parts


def _format_row_count(state: ClusterState) -> str:
    dataset = get_dataset(state)
    return count(len(dataset.X), dataset.row_noun)
