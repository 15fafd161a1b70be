"""The rates, thresholds and gaps of `SubgroupAudit`, and how its traits select a policy."""

import numpy as np
import pytest
from sklearn import metrics

from heldout.explorer import replace_traits
from heldout.widgets.subgroup.data import Cohort
from heldout.widgets.subgroup.model import SubgroupState, solve_for_rate
from heldout.widgets.subgroup.model.rates import evaluate_groups, find_largest_gap


def make_sample(seed, row_count=300, group_count=3, is_weighted=False):
    rng = np.random.default_rng(seed)
    scores, codes = rng.random(row_count).round(2), np.arange(row_count) % group_count
    y, weights = (
        rng.random(row_count) < scores,
        rng.random(row_count) + 0.1 if is_weighted else None,
    )
    cohort = Cohort.from_rows(y, scores, codes, range(group_count), weights=weights)
    return y, scores, weights, codes, cohort.groups


@pytest.mark.parametrize("is_weighted", [False, True])
def test_rates_match_scikit_learn(is_weighted):
    y, scores, weights, codes, groups = make_sample(0, is_weighted=is_weighted)
    thresholds = [0.3, 0.5, 0.7]
    result = evaluate_groups(groups, thresholds)
    for index, threshold in enumerate(thresholds):
        mask = codes == index
        positive, flagged = y[mask], scores[mask] >= threshold
        group_weights = weights[mask] if is_weighted else None
        for actual, metric, y_true, y_pred in [
            (result.recall, metrics.recall_score, positive, flagged),
            (result.precision, metrics.precision_score, positive, flagged),
            (result.false_positive_rate, metrics.recall_score, ~positive, flagged),
            (result.roc_auc, metrics.roc_auc_score, positive, scores[mask]),
        ]:
            assert actual[index] == pytest.approx(
                metric(y_true, y_pred, sample_weight=group_weights)
            )
        expected_gap = np.average(scores[mask] - positive, weights=group_weights)
        assert result.calibration_gap[index] == pytest.approx(expected_gap)


@pytest.mark.parametrize("is_weighted", [False, True])
@pytest.mark.parametrize("target", [0, 0.1, 0.5, 1])
def test_the_false_positive_rate_is_met_with_the_most_rows_flagged(target, is_weighted):
    for seed in range(10):
        y, scores, weights, _, [group] = make_sample(seed, 60, 1, is_weighted)
        solution = solve_for_rate(group.ranking, "false_positive_rate", target)
        negative_weights = weights[~y] if is_weighted else None
        allowed_thresholds = [
            threshold
            for threshold in [*scores, 2]
            if np.average(scores[~y] >= threshold, weights=negative_weights) <= target + 1e-12
        ]
        assert (scores >= solution.threshold).sum() == (scores >= min(allowed_thresholds)).sum()


@pytest.mark.parametrize(("group_count", "group_size"), [(2, 100), (30, 40), (30, 6)])
def test_identical_groups_rarely_have_a_significant_gap(group_count, group_size):
    samples = [make_sample(seed, group_count * group_size, group_count) for seed in range(40)]
    results = [evaluate_groups(groups, [0.5] * group_count) for *_, groups in samples]
    assert sum(find_largest_gap(result, "recall").is_significant for result in results) <= 3


def test_a_significant_gap_takes_priority_over_a_larger_one_in_a_tiny_group():
    flagged_counts, sizes = [800, 700, 0], [1000, 1000, 1]
    scores = np.concatenate(
        [np.arange(size) < count for count, size in zip(flagged_counts, sizes, strict=True)]
    ).astype(float)
    cohort = Cohort.from_rows(np.ones(len(scores), bool), scores, np.arange(3).repeat(sizes), "abc")
    gap = find_largest_gap(evaluate_groups(cohort.groups, [0.5] * 3), "recall")
    assert (gap.low_index, gap.high_index, gap.is_significant) == (1, 0, True)
    assert gap.size == pytest.approx(0.1)


@pytest.mark.parametrize(
    ("initial_policy", "changes", "expected_policy"),
    [
        ("shared", {"target": 0.75}, "recall"),
        ("recall", {"threshold": 0.5}, "shared"),
        ("precision", {"target": 0.7}, "precision"),
        ("shared", {"threshold": 0.5, "target": 0.9}, "recall"),
    ],
)
def test_setting_a_trait_to_its_current_value_selects_its_policy(
    initial_policy, changes, expected_policy
):
    state = SubgroupState.create_snapshot(policy=initial_policy)
    assert replace_traits(state, **changes).policy == expected_policy
    assert replace_traits(state, **state.state).state == state.state
