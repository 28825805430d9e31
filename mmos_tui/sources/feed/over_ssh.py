"""Makes a game that is started through ssh end when its connection does.

sshd only closes a command's pipes. That ends most programs at their next write, but Java and .NET
ignore the error, and a game that is stuck never writes. A remote terminal would hang up on them,
but it would also echo each step and mix the game's errors into its lines.
"""

from collections.abc import Sequence
from getopt import GetoptError, getopt
from pathlib import Path

_SSH_OPTIONS = "1246AaCfGgKkMNnqsTtVvXxYyB:b:c:D:E:e:F:I:i:J:L:l:m:O:o:P:p:Q:R:S:W:w:"

# For as long as the login shell or its game lives, this writes NULs to standard error, which mmos
# drops. When a write fails, it ends that shell's process group as `relay.end_group` does. It takes
# nothing from the game's input, and works over a connection that is shared with other sessions.
_WATCH = (
    "test -t 2 || (trap '' PIPE TERM; while kill -0 $PPID 2>&- && sleep 0.2; do "
    r"printf '\000' >&2 || { kill -TERM -$PPID; kill -CONT -$PPID; sleep 1; kill -9 -$PPID; }; "
    "done) >/dev/null & exit 1"
)
# This quoting suits any login shell, and the `||` runs the game even where there is no `sh`.
_WATCHER = 'sh -c "' + _WATCH.replace("$", "\"'$'\"") + '" ||'


def ending_with_its_connection(command: Sequence[str]) -> list[str]:
    """Put a watcher in front of the remote command of `ssh`. Any other command stays as it is."""
    if Path(command[0]).name != "ssh":
        return list(command)
    try:
        before, from_host = getopt(list(command[1:]), _SSH_OPTIONS)
        after, remote = getopt(from_host[1:], _SSH_OPTIONS)  # options may follow the host too
    except GetoptError:
        return list(command)  # ssh will say what is wrong
    if not remote or ("-s", "") in before + after:  # -s names a subsystem, not a command
        return list(command)
    return [*command[: -len(remote)], _WATCHER, *remote]
