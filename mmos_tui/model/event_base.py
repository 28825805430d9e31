"""What every event has."""

from msgspec import Struct


class Event(Struct, tag_field="kind", kw_only=True, omit_defaults=True, gc=False):
    """Something that happened. It is identified by its `tick`, and its `seq` within that tick."""

    # Whoever emits the event fills in both.
    tick: int = -1
    seq: int = -1

    @property
    def kind(self) -> str:
        return str(self.__struct_config__.tag)
