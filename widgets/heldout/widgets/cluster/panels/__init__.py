"""The scene of `ClusterExplorer`: its layout and controls."""

from ....scene import Control, Options, Scene, Slider, Stack, Toggle
from ....scene._layout import to_plain_text
from ..data import SCENARIO_TITLES
from ..model.kmeans import KMeansHistory
from ..model.state import ClusterState, compute_elbow_curve, fit_kmeans, get_dataset
from ..text import QUESTION, build_note, build_pending_sentence, build_sentence, format_name
from .charts import ELBOW_CHART, STEP_CHART, build_variance_panel
from .scatter_plot import build_cluster_marks, get_scatter_plot

#: The maximum ``X.size`` that is clustered synchronously, before the first frame is sent.
MAX_SYNCHRONOUS_CELLS = 5000


def build_scene(state: ClusterState) -> Scene:
    plot = get_scatter_plot(state)
    is_small = get_dataset(state).X.size <= MAX_SYNCHRONOUS_CELLS
    history = fit_kmeans(state) if is_small else fit_kmeans.if_ready(state)
    elbow_curve = compute_elbow_curve(state) if is_small else compute_elbow_curve.if_ready(state)
    if history is None:
        sentence = build_pending_sentence(state)
        map_panel = plot.build_panel(plot.draw_rows(None, state.reveal), to_plain_text(sentence))
        step_panel = STEP_CHART.build_placeholder()
    else:
        result = state.compute()
        sentence, marks = build_sentence(state, result), build_cluster_marks(state, history, result)
        map_panel = plot.build_panel(marks, to_plain_text(sentence))
        step_panel = STEP_CHART.build_panel(history.relative_inertia, result.step)
    if elbow_curve is None:
        elbow_panel = ELBOW_CHART.build_placeholder()
    else:
        elbow_panel = ELBOW_CHART.build_panel(elbow_curve, state.n_clusters)
    charts = Stack("charts", [step_panel, elbow_panel, build_variance_panel(state)], min_width=18)
    controls = build_controls(state, history)
    return Scene(QUESTION, sentence, [[map_panel, charts]], controls, build_note(state))


def build_controls(state: ClusterState, history: KMeansHistory | None) -> list[Control]:
    dataset = get_dataset(state)
    last_step = history.last_step if history else 1
    step_text = f"{min(state.step, last_step)} of {last_step}" if history else "…"
    controls: list[Control] = [
        Slider("step", "Step", range(last_step + 1), step_text, play=True),
        Toggle("scale", "Standardise"),
        Toggle("unusual", "Ring the unusual"),
    ]
    if dataset.classes:
        controls.append(Toggle("reveal", "Reveal classes"))
    controls.append(state.reseed("New start"))
    if dataset.is_scenario:
        controls.append(Options("story", "Data", SCENARIO_TITLES))
    has_extra_features = len(dataset.feature_names) > 2
    if has_extra_features or state.view != "columns" or state.offers_only("view", without="story"):
        views = {"columns": "Two columns", "components": "Two components"}
        controls.append(Options("view", "Map", views))
    if has_extra_features and state.view == "columns":
        names = dict(enumerate(map(format_name, dataset.feature_names)))
        controls += [Options("x_column", "Across", names), Options("y_column", "Up", names)]
    return controls
