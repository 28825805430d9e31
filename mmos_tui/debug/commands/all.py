"""Every command that needs no screen."""

from mmos_tui.debug.commands import changing, files, looking, sending, stopping, values

COMMANDS = (
    *looking.COMMANDS,
    *values.COMMANDS,
    *stopping.COMMANDS,
    *changing.COMMANDS,
    *sending.COMMANDS,
    *files.COMMANDS,
)
