"""The scenarios and the monthly scores, against manual calculations and scikit-learn."""

import numpy as np
from pytest import approx
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import brier_score_loss

from heldout.widgets.shift.data import DepotScenario, OutreachScenario
from heldout.widgets.shift.model import ShiftState, compute_shift_progress, fit_model, get_samples


def test_true_uptake_at_eight_km_before_and_after_a_shift():
    scenario = OutreachScenario()
    assert scenario.compute_true_mean(8, 0) == approx(0.549833997, abs=1e-9)
    assert scenario.compute_true_mean(8, -0.8) == approx(0.354343694, abs=1e-9)


def test_the_baseline_outperforms_the_model_after_the_new_contract():
    scenario, days = DepotScenario(), {-2: (40, 52), -1: (60, 68), 0: (80, 90)}
    samples = {month: (np.array([x]), np.array([y])) for month, (x, y) in days.items()}
    model, y_true = fit_model(scenario, samples, deployment_month=1), np.array([63, 95])
    assert scenario.compute_losses(y_true, model.predict(50)).tolist() == [3, 35]
    assert scenario.compute_losses(y_true, model.baseline).tolist() == [7, 25]


def test_each_month_is_scored_by_a_model_fitted_only_on_earlier_months():
    state = ShiftState.create_snapshot(
        input_shift=3, relationship_shift=-1, start=5, ramp=4, retrain_month=12, random_state=0
    )
    samples, result = get_samples(state), state.result
    for month, training_months in [(11, (-2, -1, 0)), (12, (9, 10, 11)), (24, (9, 10, 11))]:
        x_train, y_train = np.hstack(
            [samples[training_month] for training_month in training_months]
        )
        model = LogisticRegression(tol=1e-10).fit(x_train[:, None], y_train)
        x, y = samples[month]
        y_prob, baseline = model.predict_proba(x[:, None])[:, 1], np.full(len(x), y_train.mean())
        assert result.error[month - 1] == approx(brier_score_loss(y, y_prob), abs=1e-6)
        assert result.baseline_error[month - 1] == approx(brier_score_loss(y, baseline))
    assert result.frozen_error[:11].tolist() == result.error[:11].tolist()


def test_a_shift_progresses_linearly():
    progress = [compute_shift_progress(month, start=3, ramp=4) for month in range(1, 8)]
    assert progress == [0, 0, 0.25, 0.5, 0.75, 1, 1]
