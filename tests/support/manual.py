"""Reads the tables and examples of the manual, so that tests can keep them true."""

import re

from tests.support.headless import DOCS


def section(page, heading=None):
    """The text under a heading of the second level, or the whole page."""
    text = (DOCS / page).read_text("utf-8")
    return text.split(f"\n## {heading}\n")[1].split("\n## ")[0] if heading else text


def rows(text, title):
    """The cells of each row, in the tables whose first column has that title."""
    tables = re.findall(rf"^\| {title} \|.*\n.*\n((?:\|.*\n?)+)", text, re.MULTILINE)
    return [[cell.strip() for cell in row.split("|")[1:-1]] for row in "".join(tables).splitlines()]


def quoted(cell):
    return re.findall(r"`([^`]+)`", cell)


def first_column(text, title):
    return [word for row in rows(text, title) for word in quoted(row[0])]


def examples(page, language):
    return re.findall(rf"```{language}\n(.*?)```", section(page), re.DOTALL)
