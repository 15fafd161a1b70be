"""Find the features that predict the target accurately enough to indicate leakage."""

from itertools import compress
from typing import Any

import numpy as np
import pandas as pd

from ....scene import percent
from ....scene.formatting import quote_label
from ....stats.metrics import compute_roc_auc
from ....validation import Array
from ..frames import is_missing
from ..specification import Specification
from .finding import Finding

#: A column that alone explains this fraction of the target's variance blocks the test.
BLOCKING_STRENGTH = 0.95
_MIN_COUNTER_STRENGTH = 0.15
_MAX_BINS = 16
_MAX_FORMULA_COLUMNS = 200


def find_formula(rows: pd.DataFrame, target: str, columns: list[str]) -> Finding | None:
    """Find numeric columns that give the target by a linear formula, a product or a ratio.

    The finding is a "formula" if rounding explains the residuals, else a blocking "predictor".
    """
    names = [c for c in columns if rows[c].dtype.kind in "iuf" and is_missing(rows[c]).mean() < 0.2]
    names = [name for name in names if rows[name].nunique() > 1][:_MAX_FORMULA_COLUMNS]
    values = rows[[*names, target]].to_numpy(float)
    values = values[np.isfinite(values).all(axis=1)]
    linear = _fit_formula(values, names, target, is_logarithmic=False)
    positive_rows = values[values[:, -1] > 0]
    if (linear and linear.kind == "formula") or len(positive_rows) <= len(values) / 2:
        return linear
    is_positive = (positive_rows > 0).all(axis=0)
    names = list(compress(names, is_positive))
    product = _fit_formula(positive_rows[:, is_positive], names, target, is_logarithmic=True)
    # A power of one column is monotonic, which `rank_predictors` reports.
    return product if product and len(product.columns) > 1 else linear


def _fit_formula(
    cells: Array, names: list[str], target: str, *, is_logarithmic: bool
) -> Finding | None:
    """Regress the last column of ``cells`` on the others, as they are or as logarithms."""
    values = np.log(cells) if is_logarithmic else cells
    if not names or len(values) < len(names) + 10 or not np.ptp(values[:, -1]):
        return None
    scales = np.where(np.ptp(values, axis=0) > 0, values.std(axis=0), 1)
    standardized = (values - values.mean(axis=0)) / scales
    weights = np.linalg.lstsq(standardized[:, :-1], standardized[:, -1], rcond=None)[0]
    relative_error = np.sqrt(np.mean((standardized[:, :-1] @ weights - standardized[:, -1]) ** 2))
    if relative_error**2 > 1e-5:
        return None
    term_indices = np.flatnonzero(np.abs(weights) > 2e-3)
    terms, coefficients = (
        tuple(names[i] for i in term_indices),
        (weights * scales[-1] / scales[:-1])[term_indices],
    )
    used_cells = cells[:, [*term_indices, -1]]
    resolutions = np.array([_estimate_resolution(column) for column in used_cells.T])
    if is_logarithmic:  # An error e in x is an error e / x in log(x).
        resolutions *= np.sqrt(np.mean(used_cells**-2.0, axis=0))
    rounding_error = np.linalg.norm(resolutions * np.append(coefficients, 1)) / 2
    question = "Are they known when the prediction is made?"
    term_list = ", ".join(map(quote_label, terms))
    if relative_error * scales[-1] > rounding_error:
        observation = f"Together, {term_list} nearly determine {quote_label(target)}."
        finding = Finding("predictor", terms, observation, question, is_blocking=True)
        return finding if len(terms) > 1 else None
    if not is_logarithmic and len(terms) > 1 and np.allclose(coefficients, 1, atol=0.01):
        observation = f"{' + '.join(map(quote_label, terms))} add up to {quote_label(target)}."
    else:
        observation = f"{quote_label(target)} follows exactly from {term_list}."
    observation += " A model that is given them has nothing left to predict."
    return Finding("formula", terms, observation, question)


def rank_predictors(
    rows: pd.DataFrame,
    y: Array,
    spec: Specification,
    columns: list[str],
    groups: Array | None,
    times: Array | None,
) -> list[Finding]:
    """Rank the columns by the fraction of the variance of ``y`` that each explains alone."""
    outcome, strengths = _encode_outcome(y, spec), {}
    for name in columns:
        strengths[name] = _compute_binned_r2(rows[name], outcome)
        unbinned_r2 = _compute_unbinned_r2(rows[name], outcome, groups, times)
        if unbinned_r2 >= BLOCKING_STRENGTH:
            strengths[name] = max(strengths[name], unbinned_r2)
    return [
        Finding(
            "predictor",
            (name,),
            f"{quote_label(name)} alone explains {percent(strength)} "
            f"of the variance of {quote_label(spec.target)}.",
            "Is it known when the prediction is made?",
            is_blocking=strength >= BLOCKING_STRENGTH and not _restates_time(rows[name], times),
        )
        for name, strength in sorted(strengths.items(), key=lambda item: -item[1])
        if strength >= 0.01
    ]


def find_predictive_counters(
    rows: pd.DataFrame, y: Array, spec: Specification, counters: list[str]
) -> list[Finding]:
    """Find the unused counters that predict ``y``: a dose, or the ids of a sorted table."""
    strengths = {c: _compute_binned_r2(rows[c], _encode_outcome(y, spec)) for c in counters}
    return [
        Finding(
            "predictor",
            (name,),
            f"{quote_label(name)} looks like a row id and is unused, but explains "
            f"{percent(strength)} of the variance of {quote_label(spec.target)}.",
            "Is it a measurement that is known when the prediction is made?",
        )
        for name, strength in strengths.items()
        if strength >= _MIN_COUNTER_STRENGTH
    ]


def _restates_time(column: pd.Series[Any], times: Array | None) -> bool:
    """Return whether a column is linear in the time codes, to a tenth of one time step."""
    if times is None or column.dtype.kind not in "iuf" or len(np.unique(times)) < 10:
        return False
    x = column.to_numpy(float)
    if not np.isfinite(x).all():
        return False
    slope, intercept = np.polyfit(times, x, 1)
    return bool(np.abs(x - slope * times - intercept).max() < 0.1 * abs(slope))


def _encode_outcome(y: Array, spec: Specification) -> Array:
    """Return the centred target, with one column for each class."""
    outcome = np.eye(y.max() + 1)[y] if spec.is_classification else y[:, None]
    return outcome - outcome.mean(axis=0)


def _estimate_resolution(values: Array) -> float:
    """Return the step to which the values are rounded, at least that of float32."""
    min_resolution = 1e-6 * np.abs(values).max()
    if len(np.unique(values)) <= 2:
        return min_resolution  # An indicator is exact.
    for decimals in range(-3, 10):
        if np.allclose(values, values.round(decimals), rtol=2e-7, atol=0):
            return max(10.0**-decimals, min_resolution)
    return min_resolution


def _compute_binned_r2(column: pd.Series[Any], outcome: Array) -> float:
    """Return the adjusted R² of the means by category or quantile bin. Missing is a bin."""
    bin_count = min(_MAX_BINS, max(2, len(column) // 10))
    if column.dtype.kind in "iufM" and column.nunique() > bin_count:
        column = column.rank() * bin_count // (len(column) + 1)
    codes = pd.factorize(column, use_na_sentinel=False)[0]
    sizes, ss_total = np.bincount(codes), (outcome**2).sum()
    if not ss_total or len(sizes) > len(codes) / 2:
        return 0.0
    ss_between = sum((np.bincount(codes, values) ** 2 / sizes).sum() for values in outcome.T)
    return float(1 - (1 - ss_between / ss_total) * (len(codes) - 1) / (len(codes) - len(sizes)))


def _compute_unbinned_r2(
    column: pd.Series[Any], outcome: Array, groups: Array | None, times: Array | None
) -> float:
    """Return a numeric column's R². Bins bias it low for rare classes or a skewed target."""
    if column.dtype.kind not in "iuf" or not outcome.any():
        return 0.0
    x = column.to_numpy(float)
    is_present = np.isfinite(x)
    x, outcome = x[is_present], outcome[is_present]
    if is_present.mean() < 0.8 or not np.ptp(x) or not np.ptp(outcome, axis=0).any():
        return 0.0
    # Predict each row by its neighbour in x, if that is of another group and a distant time. Ties
    # are shuffled, as the rows may be sorted by the target.
    order = np.lexsort([np.random.default_rng(0).random(len(x)), x])
    is_independent = np.ones(len(x) - 1, bool)
    if groups is not None:
        is_independent &= np.diff(groups[is_present][order]) != 0
    if times is not None:
        is_independent &= np.abs(np.diff(times[is_present][order])) > 0.05 * np.ptp(times)
    errors = np.diff(outcome[order], axis=0)[is_independent]
    r2 = 0.0
    if len(errors) >= 10:
        r2 = 1 - (errors**2).sum() / (2 * len(errors) * outcome.var(0).sum())
    if outcome.shape[1] == 1:
        pair = pd.DataFrame({"x": x, "y": outcome[:, 0]})
        return max(r2, *(pair.corr(method).iloc[0, 1] ** 2 for method in ("pearson", "spearman")))
    if outcome.shape[1] == 2 and min(np.bincount(positive := outcome[:, 0] > 0)) >= 3:
        gini = abs(2 * compute_roc_auc(positive, x) - 1)
        return max(r2, gini**2) if gini >= 0.998 else r2
    return float(r2)
