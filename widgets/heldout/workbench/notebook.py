"""A notebook of plain scikit-learn that reproduces the Workbench's scores.

The user's text enters the code through ``repr`` alone, and never enters a Markdown cell.
"""

import inspect
import json
from pprint import pformat
from textwrap import dedent
from typing import Any

import sklearn
lazy import nbformat
lazy from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook

from .core.experiment import Experiment
from .core.preprocessing import FeatureSet
from .core.project import Project
from .core.table import Table
from .split_code import SPLIT_CODE, SPLITTER_IMPORTS

#: The file from which the notebook reads a table that was passed as a frame.
TABLE_FILE = "table.json"

_POSITIVE_ARGUMENTS = "y == positive, predict_probability(model, X)"
_SCORE_CALLS = {
    "roc_auc": f"roc_auc_score({_POSITIVE_ARGUMENTS})",
    "average_precision": f"average_precision_score({_POSITIVE_ARGUMENTS})",
    "brier": f"brier_score_loss({_POSITIVE_ARGUMENTS})",
    "accuracy": "accuracy_score(y, predict(model, X))",
    "balanced_accuracy": "balanced_accuracy_score(y, predict(model, X))",
    "mae": "mean_absolute_error(y, model.predict(X))",
    "rmse": "root_mean_squared_error(y, model.predict(X))",
    "r2": "r2_score(y, model.predict(X))",
}


def build_notebook(project: Project) -> str:
    """Return the notebook as JSON. Its last cell prints the Workbench's score beside its own."""
    project.require_evaluation()
    experiment = project.experiment
    features = FeatureSet(experiment)
    sections = {
        "Read the table": _generate_reading(experiment, features),
        "Seal the test rows, and make folds of the rest": _generate_split(project),
        "Preprocess inside the pipeline, so that each fold is fitted on its own rows": (
            _generate_pipeline(experiment, features)
        ),
        "Compare the models": _generate_comparison(project),
        "Test once": _generate_test(project),
    }
    introduction = (
        "# The Workbench's result, in scikit-learn\n\nKeep the table's file in the same folder as "
        f"this notebook, and run every cell. It was written for scikit-learn {sklearn.__version__}."
    )
    cells = [new_markdown_cell(introduction), new_code_cell(_generate_imports(project))]
    for title, code in sections.items():
        cells += [new_markdown_cell(f"## {title}"), new_code_cell(dedent(code).strip())]
    for index, cell in enumerate(cells):
        cell.id = f"cell-{index}"
    kernel = {"name": "python3", "display_name": "Python 3", "language": "python"}
    return nbformat.writes(new_notebook(cells=cells, metadata={"kernelspec": kernel}))


def serialize_table(table: Table) -> str:
    """Return a frame's columns as JSON, which keeps full precision and evaluates no formula."""
    return json.dumps({name: table.frame[name].tolist() for name in table.columns}, default=str)


def _is_binary(experiment: Experiment) -> bool:
    classes = experiment.problem.classes
    return classes is not None and len(classes.categories) == 2


def _get_role_column(experiment: Experiment, role: str) -> str | None:
    """Return the notebook's column for "target", "groups" or "times"."""
    return f"(derived {role})" if role in experiment.derivations else getattr(experiment.spec, role)


def _generate_imports(project: Project) -> str:
    spec = project.experiment.spec
    results = project.require_comparison().results.values()
    classes = [type(result.candidate.estimator) for result in results]
    selection_imports = ["GridSearchCV", *SPLITTER_IMPORTS[spec.strategy]]
    if _is_binary(project.experiment):
        selection_imports.append("FixedThresholdClassifier")
    imports = {f"{each.__module__.split('.')[1]} import {each.__name__}" for each in classes} | {
        "compose import ColumnTransformer",
        "impute import SimpleImputer",
        f"metrics import {_SCORE_CALLS[spec.scoring].partition('(')[0]}",
        f"model_selection import {', '.join(sorted(selection_imports))}",
        "pipeline import Pipeline, make_pipeline",
        "preprocessing import OneHotEncoder, StandardScaler",
    }
    lines = [
        *(["from typing import Any", ""] if project.experiment.derivations else []),
        "import numpy as np",
        "import pandas as pd",
        *(f"from sklearn.{each}" for each in sorted(imports)),
        "from threadpoolctl import threadpool_limits",
        "",
        'threadpool_limits(1, "openmp");  # The thread count decides ties between neighbours.',
    ]
    return "\n".join(lines)


def _generate_reading(experiment: Experiment, features: FeatureSet) -> str:
    table, spec = experiment.table, experiment.spec
    dates = [name for name in table.columns if table.types[name] == "date"]
    if table.is_file:
        options = "".join(f", {name}={value!r}" for name, value in table.options.items())
        lines = ["from heldout import read_table", ""]
        lines += [f"table = read_table({table.name!r}{options})"]
    else:
        lines = ["import json", "", f"with open({TABLE_FILE!r}) as file:"]
        lines += ["    table = pd.DataFrame(json.load(file))"]
        lines += [f'table[{c!r}] = pd.to_datetime(table[{c!r}], format="ISO8601")' for c in dates]
    for role, derivation in experiment.derivations.items():
        function, column = derivation.function, _get_role_column(experiment, role)
        arguments = ", ".join(["table", *map(repr, derivation.arguments)])
        lines += ["\n", inspect.getsource(function), ""]
        lines.append(f"table[{column!r}] = {function.__name__}({arguments})")
    if spec.drop_duplicates:
        subset = _format_literal(list(experiment.duplicates.columns))
        lines.append(f"table = table.drop_duplicates({subset})")
    columns = (_get_role_column(experiment, role) for role in ("target", "groups", "times"))
    required_columns = [name for name in columns if name is not None]
    lines += [
        f"table = table.replace([np.inf, -np.inf], np.nan).dropna(subset={required_columns!r})",
        *(f"table = table[table[{spec.target!r}] != {label!r}]" for label in spec.without),
        "",
        f"numbers = {_format_literal(features.numeric)}",
        f"categories = {_format_literal(features.categorical)}",
        "X = table[numbers + categories]",
        "for name in categories:  # A missing value is a category.",
        '    X[name] = X[name].astype(str).fillna("").astype(object)',
        *(
            f'X[{name!r}] = (X[{name!r}] - pd.Timestamp("1970-01-01")) / pd.Timedelta(days=1)'
            for name in dates
            if name in features.numeric
        ),
        f"y = table[{spec.target!r}].to_numpy()",
    ]
    return "\n".join(lines)


def _generate_split(project: Project) -> str:
    experiment, scored_folds = project.experiment, project.require_comparison().folds
    spec, times = experiment.specification, experiment.problem.times
    code = dedent(SPLIT_CODE[spec.strategy]).format(
        test_size=float(spec.test_size),
        n_splits=spec.n_splits,
        seed=experiment.partition.seed,
        groups=_get_role_column(experiment, "groups"),
        times=_get_role_column(experiment, "times"),
        first_test_time=None if times is None else times.codes[experiment.split.test].min(),
    )
    lines = [
        "def shuffle_rows(rows):  # Ties between neighbours must not follow the table's sorting.",
        f"    return np.random.default_rng({spec.random_state}).permutation(np.sort(rows))",
        "\n",
        "rows = np.arange(len(X))",
        code.strip(),
        "folds = [(shuffle_rows(development[a]), np.sort(development[b])) for a, b in folds]",
        "development, test = np.sort(development), np.sort(test)",
    ]
    if len(scored_folds) < spec.n_splits:
        lines.append(f"folds = [folds[i] for i in {scored_folds}]  # The others have no score.")
    return "\n".join([*lines, "len(development), len(test)"])


def _generate_pipeline(experiment: Experiment, features: FeatureSet) -> str:
    spec = experiment.spec
    code = f"""
        def build_pipeline(model):
            scaler = make_pipeline(SimpleImputer(strategy="median"), StandardScaler())
            encoder = OneHotEncoder(  # In order of appearance, so that no tie depends on a name.
                categories=[X[name].iloc[development].unique() for name in categories],
                handle_unknown="infrequent_if_exist",
                max_categories={features.max_categories},
                sparse_output=False,
            )
            prepare = ColumnTransformer(
                [("numbers", scaler, numbers), ("categories", encoder, categories)]
            )
            return Pipeline([("prepare", prepare), ("model", model)])
        """
    if spec.pos_label is not None:
        code += f"""

        positive = {spec.pos_label!r}


        def predict_probability(model, X):
            return model.predict_proba(X)[:, model.classes_ == positive].sum(axis=1)
        """
    if spec.is_classification:
        code += """

        def get_probabilities(model, X):
            probabilities = pd.DataFrame(model.predict_proba(X), columns=model.classes_)
            return probabilities.reindex(columns=pd.unique(y[development]), fill_value=0.0)


        def predict(model, X):  # The likeliest class; in a tie, the first to appear.
            return get_probabilities(model, X).idxmax(axis=1).to_numpy()
        """
    parameters = ", predict=predict" if experiment.metric.input_kind == "class" else ""
    return f"""{code}

        def compute_score(model, X, y{parameters}):
            return {_SCORE_CALLS[spec.scoring]}
        """


def _generate_comparison(project: Project) -> str:
    results, lines = project.require_comparison().results, ["models = {"]
    for name, result in results.items():
        model = result.candidate
        grid = {f"model__{model.param_name}": list(model.param_values)} if model.param_name else {}
        lines.append(f"    {name!r}: ({' '.join(repr(model.estimator).split())}, {grid}),")
    sign, scoring = "", "compute_score"
    if not project.experiment.metric.greater_is_better:
        sign, scoring = "-", "lambda *arguments: -compute_score(*arguments)  # A search maximises."
    lines += [
        "}",
        f"scoring = {scoring}",
        "searches = {  # The folds hold development rows alone.",
        "    name: GridSearchCV(",
        "        build_pipeline(model), grid, scoring=scoring, cv=folds, refit=False",
        "    ).fit(X, y)",
        "    for name, (model, grid) in models.items()",
        "}",
        f"scores = {{name: {sign}search.best_score_ for name, search in searches.items()}}",
        f"workbench = {_format_literal({name: result.score for name, result in results.items()})}",
        'pd.DataFrame({"here": scores, "in the Workbench": workbench})',
    ]
    return "\n".join(lines)


def _generate_test(project: Project) -> str:
    experiment, evaluation = project.experiment, project.require_evaluation()
    threshold, predictor = float(experiment.spec.threshold), ""
    lines = [
        f"model = build_pipeline(models[{evaluation.model!r}][0])",
        f"model.set_params(**searches[{evaluation.model!r}].best_params_)",
    ]
    if _is_binary(experiment):
        predictor = "FixedThresholdClassifier.predict"
        lines += [
            "model = FixedThresholdClassifier(  # Its predict uses the tested threshold.",
            f"    model, threshold={threshold!r}, pos_label=positive,",
            '    response_method="predict_proba",',
            ")",
        ]
    elif experiment.spec.pos_label is not None:
        predictor = "predict_at_threshold"
        lines += [
            "\n\ndef predict_at_threshold(model, X):  # Use it in place of model.predict.",
            "    probabilities = get_probabilities(model, X)",
            "    others = probabilities.drop(columns=positive).idxmax(axis=1)",
            f"    is_flagged = probabilities[positive] >= {threshold!r}",
            "    return others.mask(is_flagged, positive).to_numpy()",
            "\n",
        ]
    predictor_argument = (
        f", {predictor}" if predictor and experiment.metric.input_kind == "class" else ""
    )
    lines += [
        "train = shuffle_rows(development)",
        "model.fit(X.iloc[train], y[train])",
        f"test_score = compute_score(model, X.iloc[test], y[test]{predictor_argument})",
        f'print(test_score, "here, and", {evaluation.score!r}, "in the Workbench")',
    ]
    return "\n".join(lines)


def _format_literal(value: Any) -> str:
    return pformat(value, compact=True, width=86, sort_dicts=False).replace("\n", "\n   ")
