"""The scenes of `LeakageLab`, and the agreement of its displayed code with its scores."""

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score
from tests.contract import check_contract, check_scene

import heldout as ho
from heldout.scene import Points
from heldout.scene._layout import to_plain_text
from heldout.widgets.leakage.model import SCENARIOS

NON_DEFAULT_SETTINGS = {
    "n_kept": 5,
    "week": 25,
    "per_postcode": 8,
    "outlier": 12,
    "overlap": 0.5,
    "days": 1,
}


def find_block(widget, name):
    return next(block for block in widget.scene().blocks() if block.name == name)


def execute_code(widget, mended):
    variables = widget.data()
    exec(widget.code(mended=mended), variables)
    return variables


def score_on_new_data(leak, mended, variables):
    """Fit the displayed code's model on all rows, and score it on the new rows."""
    if leak == "baseline":
        totals, days = variables["total_new"], variables["days"]
        return (totals.shift().rolling(days).mean() - totals).abs().iloc[14:].mean()
    model, X, y, X_new, y_new = (variables[name] for name in ("model", "X", "y", "X_new", "y_new"))
    if leak == "future":
        columns = variables["known"]
        probabilities = model.fit(X[columns], y).predict_proba(X_new.fillna(X.mean())[columns])
        return roc_auc_score(y_new, probabilities[:, 1])
    if leak == "encoding" and not mended:
        new_rates = X_new.postcode.map(y.groupby(X.postcode).mean()).to_frame()
        return model.fit(variables["rate"].to_numpy(), y).score(new_rates.to_numpy(), y_new)
    return model.fit(X, y).score(X_new, y_new)


@pytest.mark.parametrize("use_defaults", [True, False])
@pytest.mark.parametrize("leak", SCENARIOS)
def test_displayed_code_reproduces_displayed_scores(leak, use_defaults):
    trait = SCENARIOS[leak].trait
    traits = {} if use_defaults else {trait: NON_DEFAULT_SETTINGS[trait], "random_state": 3}
    widget = ho.LeakageLab(leak=leak, **traits)
    result = widget.result
    for procedure, mended in [("leaky", False), ("honest", True)]:
        listing = to_plain_text(find_block(widget, f"{procedure}_code").text)
        displayed_code, comment = listing.rsplit("  # ", 1)
        assert widget.code(mended=mended).endswith(f"\n\n{displayed_code}\n")
        variables = execute_code(widget, mended) | widget.state
        assert variables["score"] == pytest.approx(getattr(result, procedure), abs=5e-4)
        assert comment == f"{variables['score']:.2f}"
        # Refitted on all rows, a leaky selector or scaler equals the corrected one.
        if mended or leak not in ("selection", "scaling"):
            expected = result.honest_fresh if mended else result.fresh
            assert score_on_new_data(leak, mended, variables) == pytest.approx(expected, abs=2e-3)


@pytest.mark.slow
@pytest.mark.parametrize("leak", SCENARIOS)
def test_points_are_within_axis_limits_at_every_stop(leak):
    widget, trait = ho.LeakageLab(leak=leak), SCENARIOS[leak].trait
    for stop in widget.scene().stops()[trait]:
        setattr(widget, trait, stop)
        check_scene(widget)
        for panel in widget.scene().panels():
            for points in (mark for mark in panel.marks if isinstance(mark, Points)):
                unit_coordinates = np.append(panel.x.to_unit(points.x), panel.y.to_unit(points.y))
                assert ((unit_coordinates >= 0) & (unit_coordinates <= 1)).all(), (panel.name, stop)
    widget.reset()
    check_contract(widget, steps=4)


@pytest.mark.parametrize("limit", ["low", "high"])
@pytest.mark.parametrize("trait", NON_DEFAULT_SETTINGS)
def test_trait_at_its_limit_selects_its_leak_and_renders(trait, limit):
    widget = ho.LeakageLab(**{trait: getattr(getattr(ho.LeakageLab, trait), limit)})
    assert SCENARIOS[widget.leak].trait == trait
    check_scene(widget)


def test_default_scene_shows_a_significant_leak():
    widget = ho.LeakageLab()
    assert "promises 85% and delivers 50%" in to_plain_text(widget.scene().sentence)
    table = widget.table().set_index("test")
    assert table.low["leaky"] > table.high["honest"] > 0.5 > table.low["fresh"]


@pytest.mark.slow
def test_only_leaky_features_correlate_with_validation_labels():
    mean_correlations = []
    for seed in range(8):
        marks = find_block(ho.LeakageLab(random_state=seed), "mechanism").marks
        means = {mark.tags: np.mean(mark.y) for mark in marks if isinstance(mark, Points)}
        mean_correlations.append((means["leaky"], means["honest"]))
    leaky, honest = np.transpose(mean_correlations)
    assert (leaky > honest + 0.1).all() and abs(honest.mean()) < 0.05


def test_mutating_returned_data_does_not_affect_the_widget():
    widget = ho.LeakageLab()
    widget.data()["X"][:] = 0
    widget.n_kept = 10
    assert widget.result == ho.LeakageLab(n_kept=10).result
