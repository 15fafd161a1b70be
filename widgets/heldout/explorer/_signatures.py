"""Constructor signatures and docstrings, completed from the traits' own declarations."""

import inspect
import re
import textwrap
from annotationlib import Format
from collections.abc import Callable, Iterable, Mapping
from inspect import Parameter, Signature
from typing import Any

from ..state.traits import Choice, StateTrait

#: The keywords of every constructor besides the traits: annotation, numpydoc type, description.
_COMMON_KEYWORDS: dict[str, tuple[Any, str, str]] = {
    "controls": (Iterable[str] | None, "list of str", "The controls to show; by default all."),
    "panels": (Iterable[str] | None, "list of str", "The panels to show; by default all."),
    "layout": (Any, "ipywidgets.Layout or dict", "The CSS layout of the widget's container."),
}
_SECTION_HEADING = re.compile(r"^(?=[A-Z][A-Za-z ]+\n-{3,}$)", re.MULTILINE)
_PARAMETERS_HEADING = "Parameters\n----------\n"


def document_constructors(cls: Any, traits: Mapping[str, StateTrait[Any]]) -> None:
    """List every keyword in the signature and docstring of ``cls`` and of its named constructors.

    A named constructor is a public class method of ``cls`` that takes ``**keywords``. It works on
    user data, so it omits the traits that apply to built-in scenarios only.
    """
    if _takes_keywords(cls.__init__):
        signature = _expand_signature(cls.__init__, traits)
        cls.__signature__ = signature.replace(parameters=list(signature.parameters.values())[1:])
        cls.__doc__ = _expand_docstring(cls.__doc__, traits, cls.blocks)
    data_traits = {name: trait for name, trait in traits.items() if not trait.scenario_only}
    for name, member in vars(cls).items():
        if isinstance(member, classmethod) and not name.startswith("_"):
            function: Any = member.__func__
            if _takes_keywords(function):
                function.__doc__ = _expand_docstring(function.__doc__, data_traits, cls.blocks)
                function.__signature__ = _expand_signature(function, data_traits)


def _takes_keywords(function: Any) -> bool:
    return bool(function.__code__.co_flags & inspect.CO_VARKEYWORDS)


def _expand_signature(
    function: Callable[..., Any], traits: Mapping[str, StateTrait[Any]]
) -> Signature:
    """Return the signature of ``function`` with its ``**keywords`` expanded."""
    # Evaluating the annotations would trigger lazy imports.
    signature = inspect.signature(function, annotation_format=Format.STRING)
    explicit = [
        parameter
        for name, parameter in signature.parameters.items()
        if parameter.kind is not Parameter.VAR_KEYWORD and name not in _COMMON_KEYWORDS
    ]
    keywords = {name: (trait.default_value, trait.annotation) for name, trait in traits.items()}
    keywords |= {name: (None, annotation) for name, (annotation, *_) in _COMMON_KEYWORDS.items()}
    added = [
        Parameter(name, Parameter.KEYWORD_ONLY, default=default, annotation=annotation)
        for name, (default, annotation) in keywords.items()
        if name not in {parameter.name for parameter in explicit}
    ]
    return signature.replace(parameters=[*explicit, *added])


def _expand_docstring(
    docstring: str | None, traits: Mapping[str, StateTrait[Any]], panel_names: Iterable[str]
) -> str:
    """Append to the numpydoc ``Parameters`` section each keyword that it does not describe."""
    summary, *sections = _SECTION_HEADING.split(inspect.cleandoc(docstring or ""))
    parameters = _PARAMETERS_HEADING
    if sections and sections[0].startswith(_PARAMETERS_HEADING):
        parameters = sections.pop(0).rstrip() + "\n"
    entries = {name: (_describe_type(trait), trait.help) for name, trait in traits.items()}
    for name, (_, type_name, description) in _COMMON_KEYWORDS.items():
        if name == "panels" and panel_names:
            description += f" The names are {', '.join(map(repr, panel_names))}."
        entries[name] = f"{type_name}, optional", description
    for name, (type_name, description) in entries.items():
        if not re.search(rf"^(\w+, )*{name}(, \w+)*( :|$)", parameters, re.MULTILINE):
            body = textwrap.indent(textwrap.fill(description, 84), "    ")
            parameters += f"{name} : {type_name}\n{body}".rstrip() + "\n"
    return "\n\n".join(part.strip() for part in [summary, parameters, *sections]) + "\n"


def _describe_type(trait: StateTrait[Any]) -> str:
    if isinstance(trait, Choice):
        type_name = "{" + ", ".join(map(repr, trait.names)) + "}"
    else:
        type_name = trait.annotation.__name__
    return f"{type_name}, default={trait.default_value!r}"
