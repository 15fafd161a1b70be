"""Select the best of 1,000 threshold rules on random labels, with NumPy and pyplot."""

import matplotlib.pyplot as plt
import numpy as np

WIDGET = "ho.SelectionBias()"
TRAIT = "random_state"

candidate_counts = np.arange(1, 1001)


def evaluate_rules(rng):
    X, y = rng.standard_normal((30, 500)), rng.integers(0, 2, 30)
    is_above_median = (np.median(X, axis=0) < X).T
    return np.stack([is_above_median, ~is_above_median], axis=1).reshape(1000, 30) == y


# The distribution of the maximum score does not depend on the seed, so it is precomputed.
simulated_maxima = [
    np.maximum.accumulate(evaluate_rules(np.random.default_rng(simulation_seed)).mean(axis=1))
    for simulation_seed in range(200)
]
mean_maxima = np.mean(simulated_maxima, axis=0)
lower, upper = np.quantile(simulated_maxima, [0.05, 0.95], axis=0)


def redraw(value):
    rng = np.random.default_rng(value)
    is_correct = evaluate_rules(rng)
    scores, y_test = is_correct.mean(axis=1), rng.integers(0, 2, 10_000)
    best_scores = np.maximum.accumulate(scores)
    test_score_by_best_score = {
        score: np.mean((rng.standard_normal(10_000) > 0) == y_test)
        for score in np.unique(best_scores)
    }
    test_scores = np.array([test_score_by_best_score[score] for score in best_scores])
    _, axes = plt.subplot_mosaic("aab;ccb", figsize=(10, 6))
    histogram_ax, samples_ax, curve_ax = axes.values()
    histogram_ax.hist(scores[:100], np.arange(0.5, 30) / 30, color="grey")
    histogram_ax.plot([best_scores[99], test_scores[99]], [25, 25], "o-")
    histogram_ax.set(title=f"Winner {best_scores[99]:.0%}, on fresh cases {test_scores[99]:.0%}")
    point_colors = np.r_[
        np.sort(is_correct[scores[:100].argmax()])[::-1], np.arange(100) < 100 * test_scores[99]
    ]
    samples_ax.scatter(np.arange(130) % 10, np.arange(130) // 10, c=point_colors)
    curve_ax.fill_between(candidate_counts, lower, upper, alpha=0.2)
    union_bound = 0.5 + np.sqrt(np.log(20 * candidate_counts) / 60)
    curve_ax.semilogx(candidate_counts, np.c_[best_scores, test_scores, mean_maxima, union_bound])
    curve_ax.legend(["9 in 10", "winner", "fresh", "usual", "bound"])
    curve_ax.axvline(100, color="k")
    plt.show()
