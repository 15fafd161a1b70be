import numpy as np
import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold

from heldout.stats.scoring import choose_metric, score_fold
from heldout.stats.splits import make_split
from heldout.validation.problem import as_problem
from heldout.widgets.split.model.audit import audit_boundary, audit_split
from heldout.widgets.split.text.findings import list_findings
from heldout.widgets.split.text.labels import DisplayLabels


def get_leaks(problem, strategy, **options):
    audit = audit_split(problem, make_split(problem, strategy, **options))
    findings = list_findings(problem, audit, 0, DisplayLabels())
    return {finding.topic: finding.text for finding in findings if not finding.passed}


@pytest.mark.parametrize("seed", range(10))
def test_counts_match_python_sets(seed):
    rng = np.random.default_rng(seed)
    y, groups, times = rng.integers(0, 3, 40), rng.integers(0, 20, 40), rng.integers(0, 12, 40)
    train, held_out = rng.choice(40, 15, replace=False), rng.choice(40, 8, replace=False)
    problem = as_problem(np.eye(40), y, groups=groups, times=times)
    boundary = audit_boundary(problem, train, held_out)
    assert boundary.shared_row_count == len(set(train) & set(held_out))
    assert boundary.shared_group_count == len(set(groups[train]) & set(groups[held_out]))
    assert boundary.shared_group_row_count == sum(
        group in groups[train] for group in groups[held_out]
    )
    assert boundary.later_row_count == sum(any(time > times[held_out]) for time in times[train])
    assert boundary.simultaneous_row_count == list(times[train]).count(min(times[held_out]))
    assert boundary.held_out_class_counts.tolist() == [
        list(y[held_out]).count(label) for label in range(3)
    ]


@pytest.mark.parametrize("strategy", ["group", "stratified_group"])
@pytest.mark.parametrize("seed", range(4))
def test_positives_in_one_group_cannot_be_shared(strategy, seed):
    problem = as_problem(np.eye(8), [1, 1, 0, 0, 0, 0, 0, 0], groups=list("aabbccdd"))
    options = {"test_size": 0, "n_splits": 2, "random_state": seed}
    text = get_leaks(problem, strategy, **options)["classes"]
    assert "no rows of the marked class to validate on" in text
    assert "can help: they all come from 1 group, too few for 2 folds" in text
    split, model = make_split(problem, strategy, **options), LogisticRegression()
    metric = choose_metric(problem, model)
    for fold in (0, 1):
        assert np.isnan(score_fold(model, problem, *split.rows(fold), metric).model)


def test_too_few_positives_cannot_be_shared():
    text = get_leaks(as_problem(np.eye(50), np.arange(50) < 3), "random")["classes"]
    assert "3 cannot be shared among 5 folds and a test part" in text


def test_each_strategy_prevents_only_its_own_leak():
    problem = as_problem(np.eye(120), groups=np.arange(120) % 12, times=np.arange(120) // 2)
    assert set(get_leaks(problem, "random")) == {"groups", "time"}
    assert set(get_leaks(problem, "group")) == {"time"}
    assert set(get_leaks(problem, "time")) == {"groups"}
    assert get_leaks(problem, "group_time") == {}


def test_a_custom_splitter_is_audited():
    class OverlappingSplitter:
        def split(self, X, y, groups):
            yield range(6), range(5, 9)

    problem = as_problem(np.eye(9), times=[1, 1, 1, 2, 2, 3, 3, 3, 3])
    leaks = get_leaks(problem, OverlappingSplitter(), test_size=0)
    assert "trains on 1 row that it also validates on" in leaks["rows"]
    assert "cuts one time in two" in leaks["time"]


def test_a_leak_in_another_fold_is_reported():
    problem = as_problem(np.eye(12), groups=list("aaaabbbccccc"))
    assert get_leaks(problem, KFold(3), test_size=0)["groups"].startswith("Fold 2 shares 1 group")
