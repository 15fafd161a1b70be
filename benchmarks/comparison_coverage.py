"""Coverage and false verdicts of `ModelComparison`: ``python -m benchmarks.comparison_coverage``.

Each cell gives three percentages: the coverage of the difference when one model has 30% less
noise, then the false "better" and false "worse" verdicts between equal models. With several
models, they count the repeats in which all intervals cover, and in which any verdict is false.
"""

from functools import partial

from sklearn.model_selection import RepeatedKFold
from tests.widgets.model_comparison.simulations import (
    Design,
    measure_cross_validation,
    measure_test_sets,
)

from heldout.stats.metrics import METRICS

THREE_METRICS = ["accuracy", "roc_auc", "mae"]
REPEATED_FOLDS = RepeatedKFold(n_repeats=3, random_state=0)
#: Maps each table row's label to its simulation function, design and repeat count.
TWO_MODELS = {
    "50 rows": (measure_test_sets, Design(50), 1_000),
    "300 rows": (measure_test_sets, Design(300), 1_000),
    "300 rows, correlation 0.98": (measure_test_sets, Design(300, correlation=0.98), 1_000),
    "10 groups": (measure_test_sets, Design(300, 10), 1_000),
    "40 groups": (measure_test_sets, Design(400, 40), 1_000),
}
SEVERAL_MODELS = {
    "4 models": (measure_test_sets, Design(300, model_count=4), 400),
    "4 models, 10 groups": (measure_test_sets, Design(300, 10, model_count=4), 400),
}
CROSS_VALIDATION = {
    "5 folds": (measure_cross_validation, Design(150), 400),
    "5 folds, 1-NN": (partial(measure_cross_validation, method="neighbour"), Design(150), 400),
    "5 folds, 30 groups": (measure_cross_validation, Design(150, 30), 200),
    "5 folds, 3 models": (measure_cross_validation, Design(150, model_count=3), 200),
    "3 × 5 folds": (partial(measure_cross_validation, cv=REPEATED_FOLDS), Design(150), 200),
}


def print_table(simulations, scorings):
    print(f"\n| Design | Repeats | {' | '.join(scorings)} |")
    print("|---" * (len(scorings) + 2) + "|")
    for label, (measure, design, repeat_count) in simulations.items():
        cells = []
        for scoring in scorings:
            coverage, _, _ = measure(scoring, design, 0.3, repeat_count)
            _, better, worse = measure(scoring, design, 0, repeat_count)
            cells.append(" / ".join(f"{100 * rate:.1f}" for rate in (coverage, better, worse)))
        print(f"| {label} | {repeat_count:,} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    print_table(TWO_MODELS, list(METRICS))
    print_table(SEVERAL_MODELS | CROSS_VALIDATION, THREE_METRICS)
