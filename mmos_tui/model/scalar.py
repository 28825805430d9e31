"""The plain values that settings, memory and evidence can hold."""

Scalar = bool | int | float | str | None
