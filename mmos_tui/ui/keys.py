"""How a key is declared, and how it is written on the screen."""

from textual.binding import Binding
from textual.keys import format_key


def bind(keys: str, action: str, description: str, shown_as: str | None = None) -> Binding:
    """Textual runs only priority bindings in the order of typing, which a burst over SSH needs."""
    return Binding(keys, action, description, key_display=shown_as, priority=True)


def own_keys(widget: object) -> list[Binding]:
    """The bindings that a panel's class and its bases declare."""
    found = (vars(kind).get("BINDINGS", ()) for kind in reversed(type(widget).__mro__))
    by_action = {b.action: b for group in found for b in group if isinstance(b, Binding)}
    return [binding for binding in by_action.values() if binding.priority]


def key_name(binding: Binding) -> str:
    key = binding.key.split(",")[0]
    if binding.key_display:
        return binding.key_display
    return (
        format_key(key)
        if "_" in key or key in ("plus", "minus", "slash", "comma", "colon")
        else key
    )
