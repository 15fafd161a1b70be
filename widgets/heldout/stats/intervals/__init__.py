"""95% confidence intervals and verdicts, in closed form. `docs/intervals.md` has the methods.

Every interval is a score interval (`formulas`). Dependence between rows (`design`) changes only
its critical value, which is equivalent to a smaller effective sample size.
"""

from .design import SamplingDesign
from .estimates import (
    Estimate,
    estimate_difference,
    estimate_mean,
    estimate_mean_loss,
    estimate_proportion,
    estimate_roc_auc,
)
from .evaluation import Evaluation, Verdict, evaluate_predictions
from .formulas import (
    Z_95,
    Interval,
    compute_auc_interval,
    compute_effective_size,
    compute_kish_size,
    compute_wilson_interval,
    safe_divide,
)

__all__ = [
    "Z_95",
    "Estimate",
    "Evaluation",
    "Interval",
    "SamplingDesign",
    "Verdict",
    "compute_auc_interval",
    "compute_effective_size",
    "compute_kish_size",
    "compute_wilson_interval",
    "estimate_difference",
    "estimate_mean",
    "estimate_mean_loss",
    "estimate_proportion",
    "estimate_roc_auc",
    "evaluate_predictions",
    "safe_divide",
]
