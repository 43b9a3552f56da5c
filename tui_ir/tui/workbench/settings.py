"""The settings of a system that the keyboard steps through."""

from tui_ir.collection.base import Collection
from tui_ir.collection.local import LocalCollection
from tui_ir.engine import Choice, Parameter, System
from tui_ir.plumbing.specs import Value

Setting = tuple[Parameter, Value]
"""Something that can be adjusted, with its present value."""


def adjustable_settings(system: System, collection: Collection) -> list[Setting]:
    """The model, then its parameters, then the analysis."""
    system = collection.in_full(system)
    unstated = {"operator": "or" if system.model.ranked else "and"}
    if isinstance(collection, LocalCollection):
        unstated |= {
            "stemmer": collection.stemmer,
            "stopwords": collection.stopwords,
            "accents": collection.accents,
        }

    def value(name: str) -> Value:
        return (system.stated(name) or unstated[name]) if name in unstated else system.value(name)

    model = Choice("model", system.model.summary, tuple(collection.models))
    # Which network `dense` uses is typed in its SPEC, and not stepped through.
    others = [(each, value(name)) for name, each in system.controls.items() if name != "model"]
    return [(model, system.name), *others]


def adjusted(system: System, collection: Collection, name: str, steps: int) -> System:
    """The system with one setting raised or lowered."""
    parameter, value = next(s for s in adjustable_settings(system, collection) if s[0].name == name)
    moved = parameter.moved(value, steps)
    if name == "model":
        return system if moved == system.name else system.with_model(str(moved))
    if name == "fields":
        # Fields are typed in the SPEC, and a step only goes back to the collection's own.
        return system.set(name, None)
    # A value that goes without saying is left unsaid, so that equal systems compare equal.
    unsaid = system.set(name, None)
    is_usual = (parameter, moved) in adjustable_settings(unsaid, collection)
    return unsaid if is_usual else system.set(name, moved)
