"""The sentences and display labels of `RuleVsModel`."""

from ...scene import Term, count, number, percent
from ...stats.small_models import (
    BinaryClassifier,
    DecisionTreeClassifier,
    KNeighborsClassifier,
    LogisticRegression,
    NearestCentroid,
)
from ...validation import Array
from .model import RuleVsModelState, TrainTestAccuracy, WrittenRule, predict_case_probability

QUESTION = "Why learn a rule?"
MODEL_LABELS = {
    "logistic": "Logistic regression",
    "knn": "Nearest neighbours",
    "tree": "Decision tree",
    "centroid": "Nearest centroid",
}
SHORT_MODEL_LABELS = {
    "logistic": "Logistic",
    "knn": "Neighbours",
    "tree": "Tree",
    "centroid": "Centroid",
}
PREDICTOR_LABELS = {"majority": "Majority rule", "written": "Your written rule", **MODEL_LABELS}
FEATURE_NAMES = ("minutes", "visits")


def build_sentence(
    state: RuleVsModelState, rule_accuracy: TrainTestAccuracy, model_accuracy: TrainTestAccuracy
) -> list[str | Term]:
    """Compare test accuracies or, if only the written rule is shown, give its training accuracy."""
    if set(state.selected_panels or state.blocks) == {"written"}:
        return [
            "Your rule is right for ",
            Term(count(rule_accuracy.train.correct_count), "train"),
            f" of {count(rule_accuracy.train.row_count, 'household')}.",
        ]
    training_size = count(model_accuracy.train.row_count, "example")
    return [
        f"On {count(rule_accuracy.test.row_count, 'fresh household')}, your rule is right for ",
        Term(percent(rule_accuracy.test.value)),
        ". A rule learned from ",
        Term(training_size, "train", "learned-right learned-wrong"),
        " is right for ",
        Term(percent(model_accuracy.test.value), "model"),
        ".",
    ]


def build_note(state: RuleVsModelState) -> str:
    note = "Simulated households, invited to a health check. Hollow marks are mistakes."
    return f"{note} Bars on the scores are 95% intervals." if state.shows("scores") else note


def format_rule(rule: WrittenRule) -> str:
    condition = f"minutes ≤ {rule.limit:g}"
    return f"{condition} + {rule.per_visit:g} × visits" if rule.per_visit else condition


def format_label(label: float) -> str:
    return "Yes" if label else "No"


def format_prediction(model: BinaryClassifier, X_case: Array) -> str:
    """Format the model's probability or, for nearest centroid, its class."""
    probability = predict_case_probability(model, X_case)
    return format_label(probability) if isinstance(model, NearestCentroid) else percent(probability)


def explain_rule_prediction(rule: WrittenRule, X_case: Array) -> str:
    minutes, visits = X_case[0]
    relation = "within" if rule.predict(X_case)[0] else "over"
    return f"{minutes:g} is {relation} {rule.compute_max_minutes(visits):g} minutes"


def explain_model_prediction(model: BinaryClassifier, X_case: Array) -> str:
    if isinstance(model, KNeighborsClassifier):
        vote_count = round(predict_case_probability(model, X_case) * model.n_neighbors_)
        return f"{vote_count} of {model.n_neighbors_} nearest signed up"
    if isinstance(model, NearestCentroid):
        return "by the nearer average"
    return "chance of signing up"


def describe_model(model: BinaryClassifier) -> tuple[str, str]:
    """Describe the model's family and hyperparameters, and then its fitted parameters."""
    if isinstance(model, LogisticRegression):
        terms = " ".join(
            f"{'+' if weight >= 0 else '−'} {number(abs(weight), 2)} × {feature}"
            for weight, feature in zip(model.coef_, FEATURE_NAMES, strict=True)
        )
        return "a straight boundary", f"log-odds = {number(model.intercept_, 2)} {terms}"
    if isinstance(model, KNeighborsClassifier):
        return (
            f"a vote of {count(model.n_neighbors_, 'neighbour')}",
            f"nothing; it keeps {count(model.n_samples_fit_, 'example')} to look up",
        )
    if isinstance(model, DecisionTreeClassifier):
        return f"a depth of {count(model.max_depth, 'question')}", _describe_splits(model)
    assert isinstance(model, NearestCentroid)
    centroids = "; ".join(
        f"{format_label(label).lower()} at {minutes:.0f} minutes, {visits:.1f} visits"
        for label, (minutes, visits) in zip(model.centroid_labels_, model.centroids_, strict=True)
    )
    return "one average for each class", centroids


def _describe_splits(tree: DecisionTreeClassifier) -> str:
    if not tree.splits_:
        return "no question worth asking"
    root = tree.splits_[0]
    condition = f"{FEATURE_NAMES[root.feature]} ≤ {root.threshold:g}"
    return f"{count(len(tree.splits_), 'question')}, starting with “{condition}?”"
