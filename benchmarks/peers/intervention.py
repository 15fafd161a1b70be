"""Plot observational and interventional estimates with NumPy and pyplot."""

import matplotlib.pyplot as plt
import numpy as np

WIDGET = "ho.InterventionExplorer()"
TRAIT = "random_state"


def redraw(value):
    motivation, hours_noise, score_noise = np.random.default_rng(value).normal(size=(3, 80))
    hours = 10 / (1 + np.exp(-1.1 * (0.9 * motivation + np.sqrt(0.19) * hours_noise)))
    exam_scores = 58 + 8 * motivation + 3 * score_noise
    coefficients = np.polyfit(hours, exam_scores, 1)

    _, (scatter_axes, diagram_axes) = plt.subplots(2, 2, figsize=(10, 5.5), height_ratios=[3, 1])
    panels = [
        ("Observe", hours, np.polyval(coefficients, 9)),
        ("Intervene", [9] * 80, exam_scores.mean()),
    ]
    for ax, diagram_ax, (title, x, estimate) in zip(
        scatter_axes, diagram_axes, panels, strict=True
    ):
        ax.scatter(x, exam_scores, c=motivation > 0)
        ax.plot([0, 10], np.polyval(coefficients, [0, 10]))
        ax.axvline(9, color="black")
        ax.set(title=f"{title}: {estimate:.0f}", xlabel="Hours in class", ylabel="Exam mark")
        diagram_ax.axis("off")
        diagram_ax.text(0.5, 0.9, "Motivation", ha="center")
        for name, node_x in [("Hours", 0.15), ("Mark", 0.85)]:
            diagram_ax.text(node_x, 0, name, ha="center")
            if name == "Mark" or title == "Observe":
                diagram_ax.annotate("", (node_x, 0.2), (0.5, 0.8), arrowprops={"arrowstyle": "->"})
    scatter_axes[1].hlines(exam_scores, hours, 9, alpha=0.2)
    scatter_axes[1].axhline(exam_scores.mean(), color="green")
    plt.show()
