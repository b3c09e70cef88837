"""The report."""

from pathlib import Path


def render(database: Path) -> str:
    return database.name


def charts_markdown(database: Path) -> str:
    return database.name
