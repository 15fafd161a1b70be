"""Feature selection: each feature's correlation in the training and the validation rows."""

import numpy as np

from ....scene import (
    EDGE,
    Axis,
    Handle,
    Labels,
    Mark,
    Panel,
    Points,
    Rects,
    Segments,
    count,
    number,
    rule,
)
from ..model.preprocessing import SelectionScenario
from ..model.scenario import Evaluation
from .mechanism import build_mechanism_panel, get_procedure_style

N_KEPT_STOPS = [1, 2, 3, 5, 10, 15, 20, 30, 50, 75, 100]
X_AXIS = Axis(0, 0.52, "Correlation with the label in the training rows", grid=False)
Y_AXIS = Axis(-0.95, 0.95, "Correlation in the validation rows", ticks=[-0.5, 0, 0.5], grid=False)


def build_selection_panel(
    scenario: SelectionScenario, _evaluation: Evaluation, n_kept: int
) -> Panel:
    # Each feature's sign is chosen so that its training correlation is positive.
    all_x = np.abs(scenario.train_correlations).clip(0, 0.51)
    all_y = scenario.validation_correlations * np.sign(scenario.train_correlations)
    honest_ranking = scenario.honest_rankings[0]
    cutoff = float(all_x[honest_ranking[n_kept - 1]])
    marks: list[Mark | Handle] = [
        Rects(cutoff, EDGE, -EDGE, EDGE, role="good", alpha=0.07),
        Points(all_x[::6], all_y[::6], size=2, role="noise", alpha=0.5, tags="rest"),
        rule(y=0, role="noise", width=1),
    ]
    alt = "Each column by its correlation with the label in training and in validation rows."
    for procedure, ranking, subset_name, symbol, legend_side in [
        ("honest", honest_ranking, "training", "◇", -1),
        ("leaky", scenario.leaky_ranking, "all", "●", 1),
    ]:
        x, y = all_x[ranking[:n_kept]], all_y[ranking[:n_kept]]
        style = get_procedure_style(procedure)
        heading = f"Chosen on {subset_name} rows:"
        summary = f"validation mean {number(y.mean(), 2)}"
        legend_y, legend_style = legend_side * EDGE, {"anchor": "start", "bold": True, **style}
        marks += [
            Segments(x.min(), y.mean(), EDGE, y.mean(), dash=True, **style),
            Points(x, y, size=4.6, **style)
            if procedure == "leaky"
            else Points(x, y, size=7, shape="diamond", hollow=True, **style),
            Labels(-EDGE, legend_y, f"{symbol} {heading}", dy=0.6 - legend_side, **legend_style),
            Labels(-EDGE, legend_y, summary, dy=-0.6 - legend_side, **legend_style),
        ]
        alt += f" {heading}  {summary}."
    handle = Handle(
        "n_kept",
        "Columns kept",
        N_KEPT_STOPS,
        f"keep {count(n_kept, 'column')}",
        x=cutoff,
        at_x=all_x[honest_ranking[np.array(N_KEPT_STOPS) - 1]],
    )
    title = "Choosing on all rows picks the columns that got lucky in validation too"
    return build_mechanism_panel(X_AXIS, Y_AXIS, [*marks, handle], title, alt)
