"""Every declared table by name, and those of them that `judge.duckdb` holds."""

from judge_pipeline.tables import (
    agreement,
    decision,
    evidence,
    judging,
    production,
    protocol,
    provenance,
)
from judge_pipeline.tables.declaration import Table

# These pass between steps and are kept as Parquet only.
INTERNAL = {"adjudications", "answers", "outcome_judgments", "questions", "training_labels"}

TABLES: dict[str, Table] = {
    table.name: table
    for module in (evidence, judging, agreement, protocol, decision, production, provenance)
    for table in vars(module).values()
    if isinstance(table, Table)
}
PUBLISHED = {name: table for name, table in TABLES.items() if name not in INTERNAL}
