"""The sentences, notes and code listings of `LeakageLab`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from ...scene import Term, count, number, percent
from .data import CUSTOMER_COUNT, FEATURE_WEEKS, WINDOW_SECONDS, count_available_features
from .model import LeakageState, evaluate_scenario, get_scenario, get_setting
from .model.preprocessing import TARGET_SMOOTHING, ScalingEvaluation, ScalingScenario
from .model.scenario import LeakageResult
from .model.temporal import WARM_UP_DAYS, WindowsEvaluation

QUESTION = "Why did the score collapse in use?"
#: The colour role of each procedure. The keys also tag the procedure's marks.
PROCEDURE_ROLES = {"leaky": "bad", "honest": "good"}
PLOTTED_CUSTOMER_COUNT = 48

type Sentence = list[str | Term]


@dataclass(frozen=True)
class ScenarioText:
    """The text of one scenario.

    Attributes
    ----------
    title, note, reference_label
        The scenario's name, the source of its data, and the name of ``result.reference``.
    preamble
        The imports and definitions that the code needs, which are not displayed.
    format_code
        Maps the setting to the leaky and the corrected code. «Guillemets» delimit highlights.
    """

    title: str
    note: str
    preamble: str
    format_code: Callable[[Any], tuple[str, str]]
    reference_label: str = "majority"


def build_sentence(state: LeakageState) -> Sentence:
    """Compare the leaky score with the honest one and with the score on new data."""
    scenario, evaluation = get_scenario(state), evaluate_scenario(state)
    result = evaluation.result
    match state.leak:
        case "selection":
            subject = f"Keeping the best {state.n_kept:,} of 5,000 columns of noise"
        case "encoding":
            subject = f"With {format_postcode_size(state.per_postcode)}, the postcode's mean label"
        case "windows":
            assert isinstance(evaluation, WindowsEvaluation)
            subject = (
                f"Shuffling windows that overlap by {format_overlap(evaluation.dataset.stride)}"
            )
        case "future":
            return _build_future_sentence(result, state.week)
        case "scaling":
            assert isinstance(scenario, ScalingScenario)
            assert isinstance(evaluation, ScalingEvaluation)
            return _build_scaling_sentence(evaluation, len(scenario.dataset.y))
        case _:
            return _build_baseline_sentence(result)
    return [subject, " promises ", *_compare_scores(result, percent)]


def format_postcode_size(per_postcode: int) -> str:
    return f"{count(per_postcode, 'customer')} a postcode"


def format_overlap(stride: int) -> str:
    return percent(1 - stride / WINDOW_SECONDS)


def format_runnable_code(state: LeakageState, is_corrected: bool) -> str:
    """Return the displayed code, after its preamble and without highlight delimiters."""
    text = SCENARIO_TEXTS[state.leak]
    leaky_code, honest_code = text.format_code(get_setting(state))
    code = honest_code if is_corrected else leaky_code
    return f"{text.preamble}\n\n{code.replace('«', '').replace('»', '')}\n"


def _compare_scores(
    result: LeakageResult,
    format_score: Callable[[float], str],
    unit: str = "",
    connective: str = " and delivers ",
) -> Sentence:
    return [
        Term(format_score(result.leaky) + unit, "bad", "leaky"),
        connective,
        Term(format_score(result.fresh), lights="fresh"),
        ". An honest test says ",
        Term(format_score(result.honest), "good", "honest"),
        ".",
    ]


def _build_future_sentence(result: LeakageResult, week: int) -> Sentence:
    future_count = len(FEATURE_WEEKS) - count_available_features(week)
    if not future_count:
        return ["In week 30 every column is known and nothing leaks, but it is too late to help."]
    return [
        f"Using {count(future_count, 'column')} from the future promises an AUC of ",
        *_compare_scores(result, lambda auc: number(auc, 2)),
    ]


def _build_scaling_sentence(evaluation: ScalingEvaluation, row_count: int) -> Sentence:
    return [
        f"Scaling on all rows changes {evaluation.changed_count} of {count(row_count, 'answer')}: ",
        Term(percent(evaluation.result.leaky, 1), "bad", "leaky"),
        " with the leak, ",
        Term(percent(evaluation.result.honest, 1), "good", "honest"),
        " without. This leak is tiny, and free to mend.",
    ]


def _build_baseline_sentence(result: LeakageResult) -> Sentence:
    return [
        "A mean that includes the day it forecasts seems off by ",
        *_compare_scores(result, lambda mae: number(mae, 1), " parcels", ". In use it is off by "),
    ]


def _format_selection_code(n_kept: int) -> tuple[str, str]:
    return (
        f"""X_best = «SelectKBest(k={n_kept}).fit_transform(X, y)»
model = LogisticRegression()
score = cross_val_score(model, X_best, y).mean()""",
        f"""model = make_pipeline(
    «SelectKBest(k={n_kept})», LogisticRegression())
score = cross_val_score(model, X, y).mean()""",
    )


def _format_future_code(week: int) -> tuple[str, str]:
    template = """known = «{}»
score = cross_val_score(
    model, X[known], y, scoring="roc_auc").mean()"""
    available_names = list(FEATURE_WEEKS)[: count_available_features(week)]
    literals = ", ".join(f'"{name}"' for name in available_names)
    return template.format("X.columns"), template.format(f"[{literals}]")


def _format_encoding_code(_per_postcode: int) -> tuple[str, str]:
    # Without an explicit cv, TargetEncoder shuffles its folds and the score is not reproducible.
    return (
        """rate = «y.groupby(X.postcode).transform("mean")».to_frame()
model = LogisticRegression()
score = cross_val_score(model, rate, y).mean()""",
        f"""encoder = TargetEncoder(smooth={TARGET_SMOOTHING}, cv=StratifiedKFold())
model = «make_pipeline(encoder», LogisticRegression())
score = cross_val_score(model, X, y).mean()""",
    )


def _format_scaling_code(_outlier: float) -> tuple[str, str]:
    return (
        """X_scaled = «StandardScaler().fit_transform(X)»
model = LogisticRegression()
score = cross_val_score(model, X_scaled, y).mean()""",
        """model = make_pipeline(
    «StandardScaler()», LogisticRegression())
score = cross_val_score(model, X, y).mean()""",
    )


def _format_windows_code(_overlap: float) -> tuple[str, str]:
    template = """model = KNeighborsClassifier(1)
cv = «{}»
score = cross_val_score(model, X, y, cv=cv).mean()"""
    return (
        template.format("KFold(shuffle=True, random_state=0)"),
        template.format("GroupKFold().split(X, groups=recording)"),
    )


def _format_baseline_code(days: int) -> tuple[str, str]:
    template = """forecast = total«{}».mean()
errors = (forecast - total).abs()
score = errors.iloc[{}:].mean()"""
    return (
        template.format(f".rolling({days + 1})", WARM_UP_DAYS),
        template.format(f".shift().rolling({days})", WARM_UP_DAYS),
    )


_PIPELINE_IMPORTS = """from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline"""

SCENARIO_TEXTS = {
    "selection": ScenarioText(
        "Selection before the split",
        "Simulated: 100 rows of pure noise. The picture shows one fold, and 1 in 6 grey columns.",
        f"from sklearn.feature_selection import SelectKBest\n{_PIPELINE_IMPORTS}",
        _format_selection_code,
    ),
    "future": ScenarioText(
        "A column from the future",
        "Simulated: 600 students, 40 of them drawn. In use, a missing column is set to its mean.",
        f"""{_PIPELINE_IMPORTS}
from sklearn.preprocessing import StandardScaler

model = make_pipeline(StandardScaler(), LogisticRegression())""",
        _format_future_code,
        reference_label="guessing",
    ),
    "encoding": ScenarioText(
        "Target encoding before the split",
        f"Simulated: {CUSTOMER_COUNT} customers, {PLOTTED_CUSTOMER_COUNT} of them drawn. "
        "Postcodes do differ a little.",
        """from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import TargetEncoder""",
        _format_encoding_code,
    ),
    "scaling": ScenarioText(
        "Scaling before the split",
        "Breast-cancer data (Wolberg, Street and Mangasarian): 426 masses, 1 in 6 of them drawn.",
        f"{_PIPELINE_IMPORTS}\nfrom sklearn.preprocessing import StandardScaler",
        _format_scaling_code,
    ),
    "windows": ScenarioText(
        "Overlapping windows",
        "Simulated: 50 recordings of machines, half of them worn. The picture shows one fold.",
        """from sklearn.model_selection import GroupKFold, KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier""",
        _format_windows_code,
    ),
    "baseline": ScenarioText(
        "A baseline that saw the answer",
        "Simulated: 200 days at a depot, the busiest drawn. The model is “confirmed + 10”.",
        "import pandas as pd",
        _format_baseline_code,
        reference_label="model",
    ),
}
