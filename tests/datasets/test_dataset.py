"""The contract of every built-in data set."""

import inspect
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pandas.testing import assert_frame_equal

from heldout import datasets

FACTORIES = {
    name: factory
    for name in datasets.__all__
    if inspect.isfunction(factory := getattr(datasets, name))
    and inspect.signature(factory).return_annotation is datasets.Dataset
}
SIMULATION_NAMES = [
    name
    for name, factory in FACTORIES.items()
    if "random_state" in inspect.signature(factory).parameters
]


@pytest.mark.parametrize("name", FACTORIES)
def test_metadata_is_complete_and_documented(name):
    data = FACTORIES[name]()
    assert data.name and data.description.endswith(".")
    assert list(data.units) == list(data.columns) and all(data.units.values())
    assert ("Simulated" in data.credit) == (name in SIMULATION_NAMES)
    assert name in SIMULATION_NAMES or "scikit-learn" in data.credit or "Wooldridge" in data.credit
    assert all(text in repr(data) for text in (data.description, data.credit, *data.units.values()))
    assert f"`{name}(" in (Path(__file__).parents[2] / "docs/datasets.md").read_text("utf-8")


@pytest.mark.parametrize("name", FACTORIES)
def test_features_exclude_target_and_ground_truth(name):
    data = FACTORIES[name]()
    assert {column.shape for column in data.columns.values()} == {(len(data),)}
    assert sorted([*data.X, data.y.name, *data.not_features]) == sorted(data.frame)
    assert not any(column.startswith("true_") for column in data.X)
    assert data.y.notna().all()


@pytest.mark.parametrize("name", FACTORIES)
def test_frame_is_an_independent_copy(name):
    data = FACTORIES[name]()
    edited, original = data.frame, data.frame.copy()
    edited.iloc[0] = edited.iloc[-1]
    assert_frame_equal(data.frame, original)
    assert_frame_equal(FACTORIES[name]().frame, original)


@pytest.mark.parametrize("name", SIMULATION_NAMES)
def test_random_state_determines_the_data(name):
    factory, rng = FACTORIES[name], np.random.default_rng(5)
    first = factory(random_state=5).frame
    assert_frame_equal(first, factory(random_state=rng).frame)
    assert not first.equals(factory(random_state=rng).frame)
    assert not first.equals(factory(random_state=6).frame)


@pytest.mark.parametrize("name", SIMULATION_NAMES)
def test_size_is_validated_before_allocation(name):
    factory = FACTORIES[name]
    min_size = 20 if name == "students" else 1
    assert len(factory(min_size)) == (20 if name == "walking" else min_size)
    for size in (min_size - 1, 10**12):
        with pytest.raises(ValueError, match=rf"must be from {min_size} to [\d,]+; got"):
            factory(size)
    for size in (30.5, "30", None):
        with pytest.raises(TypeError, match="must be an integer"):
            factory(size)


@pytest.mark.parametrize(
    ("name", "parameter", "value"),
    [
        ("sensor", "noise", -1),
        ("noisy_sine", "noise", float("nan")),
        ("churn", "rate", 4),
        ("churn", "rate", 0),
        ("depot", "contract_day", 0),
        ("drifting", "start", -1),
        ("walking", "windows", 0),
    ],
)
def test_invalid_parameter_error_names_parameter_and_value(name, parameter, value):
    with pytest.raises(ValueError, match=f"^{parameter} must be .*; got {value}"):
        FACTORIES[name](**{parameter: value})


def test_unknown_column_error_lists_available_columns():
    with pytest.raises(KeyError, match="force, volts"):
        datasets.sensor()["Volts"]


def test_matrix_equals_x_and_rejects_text_features():
    data = datasets.outreach()
    assert np.array_equal(data.matrix, data.X.to_numpy(float))
    with pytest.raises(ValueError, match=r"mortgage_history.*Use \.X"):
        _ = datasets.loans().matrix


def test_simulations_import_no_heavy_dependency():
    code = (
        "import sys; from heldout import datasets;"
        f"[getattr(datasets, name)() for name in {SIMULATION_NAMES}];"
        "print({'pandas', 'sklearn', 'scipy', 'matplotlib', 'IPython', 'ipywidgets'}"
        " & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
