"""The `ConfusionMatrixExplorer` widget."""

from collections.abc import Mapping, Sequence
from typing import Any, Self

lazy import pandas as pd

from ...explorer import ConstructorCall, Explorer, replace_traits
from ...scene import Scene
from ...validation import Array, as_weights, check_aligned
from ..sampling_design import build_design
from .data import user_data
from .data.predictions import Predictions
from .model import ConfusionMatrixState, compute_cell_ranks, get_predictions
from .model.metrics import ConfusionMatrixResult
from .panels import build_scene


class ConfusionMatrixExplorer(ConfusionMatrixState, Explorer[ConfusionMatrixResult]):
    """Select a cell of a confusion matrix, and inspect the misclassified rows.

    Examples
    --------
    >>> widget = ConfusionMatrixExplorer(normalize="true")
    >>> widget.result.matrix.shape
    (10, 10)
    """

    def draw(self) -> Scene:
        return build_scene(self)

    @classmethod
    def from_predictions(
        cls,
        y_true: Any,
        y_pred: Any,
        *,
        labels: Any = None,
        sample_weight: Any = None,
        groups: Any = None,
        times: Any = None,
        images: Any = None,
        display_labels: Sequence[Any] | Mapping[Any, str] | None = None,
        noun: str | tuple[str, str] | None = None,
        title: str | None = None,
        **traits: Any,
    ) -> Self:
        """Explore predicted labels, or a matrix of class probabilities.

        Parameters
        ----------
        y_true : array-like
            The true class of each row.
        y_pred : array-like
            The predicted class of each row, or a column of probabilities for each of ``labels``.
        labels : array-like, optional
            The classes of the matrix, in order; at most 100. By default, those that occur, sorted.
            Required with probabilities.
        sample_weight : array-like, optional
            A non-negative weight for each row.
        groups : array-like, optional
            Group labels, such as person or site IDs, that identify correlated rows.
        times : array-like, optional
            The timestamp or sequence number of each row. The confidence intervals account for
            ``groups`` and ``times``; without them, they assume independent rows.
        images : array-like of shape (rows, height, width), optional
            A greyscale image of each row, of at most 32 x 32 pixels.
        display_labels : array-like or dict, optional
            The name of each class on screen, in the order of the matrix or by label.
        noun : str or (str, str), optional
            The display noun for a row, such as "ticket", or a (singular, plural) pair.
        title : str, optional
            The widget's heading.

        Examples
        --------
        >>> ConfusionMatrixExplorer.from_predictions(["a", "b", "b"], ["a", "a", "b"]).result.matrix
        array([[1, 0],
               [1, 1]])
        """
        check_aligned(y_true=y_true, y_pred=y_pred, sample_weight=sample_weight)
        confidence = None
        if user_data.is_probability_matrix(y_pred):
            y_pred, confidence = user_data.decode_probabilities(y_pred, labels)
        variables = {
            "sample_weight": sample_weight,
            "groups": groups,
            "times": times,
            "images": images,
            "display_labels": display_labels,
        }
        literals = {"labels": user_data.as_labels(labels), "noun": noun, "title": title}
        predictions = _build_predictions(
            y_true, y_pred, confidence, ("y_true", "y_pred"), variables | literals
        )
        call = ConstructorCall(
            "from_predictions", ["y_true", "y_pred"], variables=variables, literals=literals
        )
        return cls.with_data(predictions, call, **traits)

    @classmethod
    def from_estimator(
        cls,
        estimator: Any,
        X: Any,
        y: Any,
        *,
        labels: Any = None,
        sample_weight: Any = None,
        groups: Any = None,
        times: Any = None,
        images: Any = None,
        display_labels: Sequence[Any] | Mapping[Any, str] | None = None,
        noun: str | tuple[str, str] | None = None,
        title: str | None = None,
        **traits: Any,
    ) -> Self:
        """Explore a fitted classifier's predictions, on rows that it was not fitted on.

        Parameters
        ----------
        estimator : classifier
            A fitted classifier or pipeline. If it has ``predict_proba``, the rows of a cell are
            sorted by confidence.
        X, y : array-like
            The features and the true classes.
        labels : array-like, optional
            The classes of the matrix, in order; at most 100. By default, those that occur, sorted.
        sample_weight : array-like, optional
            A non-negative weight for each row.
        groups : array-like, optional
            Group labels, such as person or site IDs, that identify correlated rows.
        times : array-like, optional
            The timestamp or sequence number of each row. The confidence intervals account for
            ``groups`` and ``times``; without them, they assume independent rows.
        images : array-like of shape (rows, height, width), optional
            A greyscale image of each row, of at most 32 x 32 pixels.
        display_labels : array-like or dict, optional
            The name of each class on screen, in the order of the matrix or by label.
        noun : str or (str, str), optional
            The display noun for a row, such as "ticket", or a (singular, plural) pair.
        title : str, optional
            The widget's heading.

        Examples
        --------
        >>> from sklearn.linear_model import LogisticRegression
        >>> model = LogisticRegression().fit([[0], [1], [2], [3]], [0, 0, 1, 1])
        >>> ConfusionMatrixExplorer.from_estimator(model, [[0.5], [2.5]], [0, 1]).result.accuracy
        1.0
        """
        check_aligned(X=X, y=y, sample_weight=sample_weight)
        y_pred, confidence = user_data.predict_with_confidence(estimator, X)
        variables = {
            "sample_weight": sample_weight,
            "groups": groups,
            "times": times,
            "images": images,
            "display_labels": display_labels,
        }
        literals = {"labels": user_data.as_labels(labels), "noun": noun, "title": title}
        predictions = _build_predictions(
            y, y_pred, confidence, ("y", "estimator.predict(X)"), variables | literals
        )
        call = ConstructorCall(
            "from_estimator", ["estimator", "X", "y"], variables=variables, literals=literals
        )
        return cls.with_data(predictions, call, **traits)

    def rows(self, true: Any = None, predicted: Any = None) -> Array:
        """Return the indices of the rows in a cell, the most confident predictions first.

        Without probabilities, the indices are in ascending order.

        Parameters
        ----------
        true, predicted : label, optional
            The true and the predicted class. None matches every class.

        Examples
        --------
        >>> y_pred = [[0.4, 0.6], [0.1, 0.9], [0.8, 0.2]]
        >>> widget = ConfusionMatrixExplorer.from_predictions([0, 0, 0], y_pred, labels=[0, 1])
        >>> widget.rows(true=0, predicted=1)
        array([1, 0])
        """
        predictions = get_predictions(replace_traits(self))
        return predictions.find_rows(
            None if true is None else predictions.get_code(true, "true"),
            None if predicted is None else predictions.get_code(predicted, "predicted"),
        )

    def select(self, true: Any, predicted: Any) -> None:
        """Select a cell by its labels, as a click on it does. This sets ``rank``.

        Parameters
        ----------
        true, predicted : label
            The true and the predicted class.

        Examples
        --------
        >>> widget = ConfusionMatrixExplorer.from_predictions([0, 0, 1], [1, 1, 0])
        >>> widget.select(true=1, predicted=0)
        >>> widget.rank
        2
        """
        state = replace_traits(self)
        predictions = get_predictions(state)
        cell = predictions.get_code(true, "true"), predictions.get_code(predicted, "predicted")
        self.rank = int(compute_cell_ranks(state)[cell])

    def table(self) -> pd.DataFrame:
        """Return each class's support, precision, recall and F1, with 95% confidence intervals.

        Examples
        --------
        >>> table = ConfusionMatrixExplorer.from_predictions([0, 1, 1], [0, 0, 1]).table()
        >>> table["recall"].tolist()
        [1.0, 0.5]
        """
        result = self.result
        return pd.DataFrame(
            {
                "label": result.labels,
                "support": result.support,
                "predicted": result.predicted,
                "precision": result.precision,
                "precision_low": result.precision_interval[:, 0],
                "precision_high": result.precision_interval[:, 1],
                "recall": result.recall,
                "recall_low": result.recall_interval[:, 0],
                "recall_high": result.recall_interval[:, 1],
                "f1": result.f1,
            }
        )


def _build_predictions(
    y_true: Any,
    y_pred: Any,
    confidence: Array | None,
    parameter_names: tuple[str, str],
    options: Mapping[str, Any],
) -> Predictions:
    """Validate and copy a constructor's data. ``options`` holds its keywords, without traits."""
    classes, true_codes, predicted_codes = user_data.encode_classes(
        y_true, y_pred, options["labels"], parameter_names
    )
    weights, images = options["sample_weight"], options["images"]
    return Predictions(
        classes,
        true_codes,
        predicted_codes,
        confidence,
        weights=None if weights is None else as_weights(weights).copy(),
        design=build_design(y_true, options["groups"], options["times"]),
        images=None if images is None else user_data.as_images(images, y_true),
        names=user_data.as_display_names(
            options["title"], options["noun"], options["display_labels"], classes
        ),
    )
