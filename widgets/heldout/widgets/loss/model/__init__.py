"""The state of `LossExplorer`, and the scorer and loss curve that it selects."""

from collections.abc import Collection

from ....explorer import Choice, ExplorerState, Flag, Number, Numbers, Seed, cached
from ....validation.numeric import MAX_MAGNITUDE
from ..data import SCENARIO_NAMES, Cases, LossData, build_scenario
from .curve import LossCurve, compute_loss_curve
from .loss import CLASSIFICATION_LOSSES, Loss
from .scores import ConstantScorer, LossResult

MAX_VALUE = 100 * MAX_MAGNITUDE


class LossState(ExplorerState[LossResult]):
    lead = "prediction"
    blocks = ("choosing", "cases", "curve", "judging", "days", "price", "scores")
    actions = ("fit",)

    prediction = Number(
        20, -MAX_VALUE, MAX_VALUE, help="The predicted constant, offset or probability."
    )
    loss = Choice(
        ["squared", "absolute", "costs", *CLASSIFICATION_LOSSES],
        help='The loss function. "zero_one" and "log" need a binary target.',
    )
    rule = Choice(
        ["offset", "constant"],
        help="Whether the prediction is added to a value that is known in advance, or used alone.",
    )
    under_cost = Number(
        3, 1e-6, 1e6, help='The cost per unit of underprediction. Changing it selects "costs".'
    )
    over_cost = Number(
        1, 1e-6, 1e6, help='The cost per unit of overprediction. Changing it selects "costs".'
    )
    outlier = Number(20, -MAX_VALUE, MAX_VALUE, help="The value added to the most extreme case.")
    later_day = Numbers(
        most=2,
        limit=MAX_VALUE,
        help="The next case to score, as (known, outcome) or (outcome,); empty for the scenario's.",
    )
    story = Choice(SCENARIO_NAMES, help="The built-in scenario.", scenario_only=True)
    contract = Flag(
        False,
        help="Whether a new customer sends the depot unconfirmed parcels on the future days.",
        scenario_only=True,
    )
    random_state = Seed(scenario_only=True)

    @property
    def source(self) -> LossData:
        return self._data or get_scenario(self)

    def settle(self, changed: Collection[str]) -> None:
        source = self.source
        is_new_source = self.is_initializing or "story" in changed
        default_rule = "offset" if source.has_known else "constant"
        if is_new_source:
            self.set_defaults(
                loss=source.initial_traits.get("loss", "log" if source.is_binary else "squared"),
                rule=default_rule,
                outlier=source.initial_traits.get("outlier", 0),
            )
        if any(name in changed for name in ("story", "contract", "random_state")):
            self.set_defaults(later_day=())
        if "under_cost" in changed or "over_cost" in changed:
            self.set_defaults(loss="costs")
        self._check_traits(source)
        if is_new_source or "rule" in changed:
            prediction = get_loss_curve(self).initial_prediction
            if self.rule == default_rule:
                prediction = source.initial_traits.get("prediction", prediction)
            self.set_defaults(prediction=prediction)
        if source.is_binary and not 0 <= self.prediction <= 1:
            raise ValueError(
                "prediction must be a probability from 0 to 1 for a binary target, "
                f"not {self.prediction}."
            )

    def compute(self) -> LossResult:
        return get_scorer(self).score_prediction(self.prediction)

    def _check_traits(self, source: LossData) -> None:
        """Raise ValueError if a trait's value does not apply to ``source``."""
        if self.loss in CLASSIFICATION_LOSSES and not source.is_binary:
            raise ValueError(
                f"loss={self.loss!r} needs a binary target. Pass labels, or use story='uptake'."
            )
        if self.rule == "offset" and not source.has_known:
            raise ValueError("rule='offset' needs values to add to. Use from_data(y, known=...).")
        if source.is_binary and (self.outlier or self.later_day):
            raise ValueError(
                "outlier and later_day need a numeric target, but this one is binary. Omit them."
            )
        expected, length = ("(known, outcome)", 2) if source.has_known else ("(outcome,)", 1)
        if self.later_day and len(self.later_day) != length:
            raise ValueError(f"later_day must be {expected}, not {self.later_day}.")


@cached()
def get_scenario(state: LossState) -> LossData:
    return build_scenario(state.story, state.contract, state.random_state)


@cached(keep=2)
def get_scorer(state: LossState) -> ConstantScorer:
    source, future = state.source, state.source.future
    next_case = None if future is None or source.is_binary else future[:1]
    return ConstantScorer(
        Loss(state.loss, state.under_cost, state.over_cost),
        is_offset=state.rule == "offset",
        past=source.past.add_outlier(state.outlier),
        next_case=Cases.from_rows(state.later_day) if state.later_day else next_case,
        future=future if future is not None and len(future.y) > 1 else None,
    )


@cached(keep=2)
def get_loss_curve(state: LossState) -> LossCurve:
    return compute_loss_curve(state.source, get_scorer(state))
