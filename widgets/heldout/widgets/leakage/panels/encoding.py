"""Target encoding: each customer's encoded postcode, with and without their own label."""

import numpy as np

from ....scene import EDGE, Axis, Handle, Labels, Mark, Panel, Points, Rects
from ..model.preprocessing import EncodingEvaluation, EncodingScenario
from ..text import PLOTTED_CUSTOMER_COUNT, format_postcode_size
from .mechanism import build_mechanism_panel, build_procedure_heading

PER_POSTCODE_STOPS = [1, 2, 3, 4, 6, 8, 12, 16, 24]
#: The y coordinate of an encoded value of 0, for each procedure.
Y_OFFSETS = {"leaky": 1.6, "honest": 0.0}
X_AXIS = Axis(0, PLOTTED_CUSTOMER_COUNT, "Customers, listed by postcode", ticks=())
Y_AXIS = Axis(
    -0.38,
    3.05,
    ticks={offset + rate: f"{rate:.0%}" for offset in Y_OFFSETS.values() for rate in (0, 0.5, 1)},
)


def build_encoding_panel(
    _scenario: EncodingScenario, evaluation: EncodingEvaluation, per_postcode: int
) -> Panel:
    rows = evaluation.dataset.postcode_order[:PLOTTED_CUSTOMER_COUNT]
    is_positive = evaluation.dataset.y == 1
    # Alternate postcodes have a shaded background.
    band_starts = np.arange(0, PLOTTED_CUSTOMER_COUNT, 2 * per_postcode)
    band_ends = np.minimum(band_starts + per_postcode, PLOTTED_CUSTOMER_COUNT)
    marks: list[Mark | Handle] = []
    alt = "The share of the postcode who leave, as given to each customer."
    for procedure, offset in Y_OFFSETS.items():
        encoded = evaluation.encodings[procedure][:, 0]
        marks += [
            Rects(band_starts, band_ends, offset - 0.12, offset + 1.12, role="noise", alpha=0.14),
            Points(
                np.arange(PLOTTED_CUSTOMER_COUNT) + 0.5,
                offset + encoded[rows],
                size=5.5,
                role=np.where(is_positive[rows], "positive", "negative"),
                shape=np.where(is_positive[rows], "triangle", "circle"),
                tags=procedure,
                fit=(1.15, 1),
                glide=True,
                key=procedure,
            ),
        ]
        alt += (
            f" The {procedure} share averages {encoded[is_positive].mean():.0%} for leavers and "
            f"{encoded[~is_positive].mean():.0%} for stayers."
        )
    marks += [
        build_procedure_heading(2.88, "leaky", "own label counted"),
        build_procedure_heading(1.28, "honest", "other folds only"),
        Labels(EDGE, -0.27, "▲ leaves", anchor="end", dx=-4, role="positive"),
        Labels(EDGE, -0.27, "● stays", anchor="end", role="negative"),
        Handle(
            "per_postcode",
            "Customers in a postcode",
            PER_POSTCODE_STOPS,
            format_postcode_size(per_postcode),
            x=per_postcode,
        ),
    ]
    title = "Each customer is given the share of their postcode who leave"
    return build_mechanism_panel(X_AXIS, Y_AXIS, marks, title, alt)
