"""Reads the meaning of a feed's states, goals and events from how their words begin."""

import re
from functools import lru_cache
from typing import NamedTuple


class Meaning(NamedTuple):
    """What some words say of an actor."""

    moves: bool
    may_move: bool  # as a turret may search, or a machine be running
    stays: bool
    roams: bool  # it is meant to cover the same ground again
    follows: bool
    is_carried: bool  # it may turn up anywhere
    fails: bool
    retries: bool
    gains: bool
    asks: bool  # a tree's condition, whose failure is only an answer


_BEGINNINGS = {
    "moves": r"mov|walk|run\b|go(to|ing)?\b|chas|flee|patrol|wander|hunt|explor|travel|navigat"
    r"|approach|return|retreat|pursu|roam|fly|swim|driv|path|reach\b|fetch|carry|deliver|find"
    r"|back ?up",
    "may_move": r"running|search|seek|follow|escort",
    "stays": r"idl|wait|sleep|rest|stand|sit|stay|hold|guard|hid|watch|attack|fight|shoot|aim|cast"
    r"|work|min|build|craft|gather|harvest|eat|charg|talk|dead|done|monitor|listen|scan|park|dock"
    r"|arrived",
    "roams": r"patrol|wander|roam|search|explor|guard|loiter|orbit|circl",
    "follows": r"follow|escort",
    "is_carried": r"sail|board|disembark|ferry|rid(e|ing)|teleport|warp|blink|portal|dash"
    r"|(re|de)?spawn|reviv|reset|dead|death|die[ds]?\b|pooled|inactive",
    "fails": r"fail|blocked|error|denied|refus|reject|abort|time(d )?out|unreach|invalid|cannot"
    r"|stuck|locked|no (path|route|way)|not found",
    "retries": r"re ?(path|plan|try|rout)",
    "gains": r"hit|heal|kill|succe|ok\b|done|complet|finish|arriv|deliver|collect|pick|gain|scor"
    r"|craft|buil[dt]|min(e|ing)|gather|harvest|produc|sold|bought|ate\b|eat",
    "asks": r"(is|has|can|should|check)\b|\w+ ?\?",
}
_PATTERNS = {name: re.compile(rf"\b({words})") for name, words in _BEGINNINGS.items()}


@lru_cache(4096)
def meaning(words: str) -> Meaning:
    """`GoToDoor` and `go_to_door` are both read as `go to door`."""
    spaced = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", words[:500]).lower()
    return Meaning(**{name: bool(words.search(spaced)) for name, words in _PATTERNS.items()})
