import numpy as np
import pytest

from heldout import SplitVisualiser


def simulate_results(story, strategy):
    options = {"story": story, "strategy": strategy, "n_repeats": 0}
    return [SplitVisualiser(sample=seed, random_state=seed, **options).result for seed in range(20)]


@pytest.mark.slow
def test_a_random_split_of_grouped_rows_is_optimistic_and_a_group_split_is_not():
    shuffled, grouped = (
        simulate_results("people", "random"),
        simulate_results("people", "stratified_group"),
    )
    assert all(
        result.score > result.fresh_score + 0.2 and "shares" in result.faults[0]
        for result in shuffled
    )
    assert abs(np.mean([result.score - result.fresh_score for result in grouped])) < 0.08
    assert not any(result.faults for result in grouped)


@pytest.mark.slow
def test_a_random_split_of_a_series_is_optimistic_and_a_time_split_is_not():
    for shuffled, ordered in zip(
        simulate_results("drift", "random"), simulate_results("drift", "time"), strict=True
    ):
        assert shuffled.score < shuffled.fresh_score / 2 and "future" in shuffled.faults[0]
        assert abs(ordered.score / ordered.fresh_score - 1) < 0.45 and not ordered.faults


@pytest.mark.slow
def test_only_stratification_gives_every_fold_the_rare_class():
    assert sum(np.isnan(result.scores).any() for result in simulate_results("rare", "random")) >= 10
    assert not any(
        np.isnan(result.scores).any() for result in simulate_results("rare", "stratified")
    )


@pytest.mark.parametrize("story", ["people", "rare", "drift"])
def test_each_scenario_fails_the_audit_by_default(story):
    assert SplitVisualiser(story=story).result.faults


@pytest.mark.slow
def test_one_validation_set_has_more_variance_than_five_folds():
    def compute_score_std(n_splits):
        repeats = SplitVisualiser(n_splits=n_splits).comparison()
        return repeats[repeats.strategy == "group"].score.std()

    assert compute_score_std(1) > 2 * compute_score_std(5)
