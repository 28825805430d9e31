"""What earlier releases stored and this one no longer has. Each reader applies it at load."""

# Worlds, demo scripts and recordings may still name these settings. They are dropped.
RETIRED_SETTINGS = frozenset({"separate_rolls", "intent_names_matter"})

# A demo script may abbreviate a command in a way that has since come to fit several. `why`
# needs no entry, since it gives a branch or an intent to `why-not`.
ONCE_UNAMBIGUOUS = {"f": "filter", "fi": "filter", "u": "unmark", "un": "unmark", "wh": "why-not"}
ONCE_UNAMBIGUOUS |= {"c": "changes"}
