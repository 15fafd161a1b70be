"""Signatures and docstrings are completed from the traits."""

import inspect

from heldout.explorer import Choice, Explorer, Number, Seed


class Example(Explorer[None]):
    """An example.

    Examples
    --------
    None.
    """

    blocks = ("curve",)
    rate = Number(0.5, 0, 1, help="The rate.")
    model = Choice(["linear", "tree"], help="The model.")
    random_state = Seed(scenario_only=True)

    @classmethod
    def from_data(cls, X, *, rate=0.1, **traits):
        """Use data.

        Parameters
        ----------
        X : array
        rate : float
            Described by the constructor.
        """


def get_defaults(function):
    return {
        name: parameter.default
        for name, parameter in inspect.signature(function).parameters.items()
    }


def test_the_class_lists_every_trait():
    common = {"controls": None, "panels": None, "layout": None}
    assert get_defaults(Example) == {"rate": 0.5, "model": "linear", "random_state": 0, **common}
    parameters, examples = Example.__doc__.split("Examples\n")
    assert "rate : float, default=0.5\n    The rate.\n" in parameters
    assert "model : {'linear', 'tree'}, default='linear'" in parameters
    assert "The names are 'curve'." in parameters and "None." in examples


def test_a_named_constructor_lists_the_traits_that_apply_to_user_data():
    defaults = get_defaults(Example.from_data)
    assert list(defaults) == ["X", "rate", "model", "controls", "panels", "layout"]
    assert defaults["rate"] == 0.1
    assert Example.from_data.__doc__.count("rate :") == 1
    assert "The model." in Example.from_data.__doc__
