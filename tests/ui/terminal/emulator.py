"""Reads back what a terminal would show for some text."""

import pyte


def emulate(text, size):
    screen = pyte.Screen(*size)
    # With wrapping on, pyte moves down a line for an accent in the last column.
    pyte.Stream(screen).feed("\x1b[?7l" + text)
    return screen


def appearance(screen):
    """Each cell, leaving out the ink of a blank and the look of a wide character's second half."""

    def seen(char):
        if not char.data:
            return None
        is_blank = char.data == " " and not (char.reverse or char.underscore or char.strikethrough)
        return (" ", char.bg) if is_blank else char

    return [[seen(screen.buffer[y][x]) for x in range(screen.columns)] for y in range(screen.lines)]
