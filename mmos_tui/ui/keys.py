"""How a key is declared, and how it is written on the screen."""

from textual.binding import Binding
from textual.keys import format_key


def bind(keys: str, action: str, description: str, shown_as: str | None = None) -> Binding:
    """Textual runs only priority bindings in the order of typing, which a burst over SSH needs."""
    return Binding(keys, action, description, key_display=shown_as, priority=True)


def key_name(binding: Binding) -> str:
    key = binding.key.split(",")[0]
    if binding.key_display:
        return binding.key_display
    return (
        format_key(key)
        if "_" in key or key in ("plus", "minus", "slash", "comma", "colon")
        else key
    )
