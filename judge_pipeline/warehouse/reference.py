"""Prints docs/tables.md from the declarations: `python -m judge_pipeline.warehouse.reference`."""

from judge_pipeline.tables.catalogue import PUBLISHED
from judge_pipeline.tables.declaration import ROUND, Column, Table
from judge_pipeline.warehouse.database import SQL_TYPES
from judge_pipeline.warehouse.views import VIEWS

INTRODUCTION = f"""# Tables and views

Everything in `judge.duckdb`. [The warehouse](warehouse.md) has example queries and how to connect.

Each table and view starts with a `round` column. {ROUND.meaning}
Shares run from 0 to 1, and money is in dollars. The descriptions here are also stored as comments.

`python -m judge_pipeline.warehouse.reference > docs/tables.md` writes this page.
"""


def reference() -> str:
    groups = {"Views": VIEWS, "Tables": dict(sorted(PUBLISHED.items()))}
    parts = [INTRODUCTION]
    for title, tables in groups.items():
        parts.append(f"**{title}:** {', '.join(f'[{name}](#{name})' for name in tables)}\n")
    for title, tables in groups.items():
        parts += [f"## {title}\n", *map(_section, tables.values())]
    return "\n".join(parts)


def _section(table: Table) -> str:
    head = "| column | type | meaning |\n|---|---|---|\n"
    return f"### {table.name}\n\n{table.description}\n\n{head}{''.join(map(_line, table.columns))}"


def _line(column: Column) -> str:
    kind = SQL_TYPES[column.kind] + " or NULL" * column.nullable
    return f"| `{column.name}` | {kind} | {column.comment} |\n"


if __name__ == "__main__":
    print(reference(), end="")
