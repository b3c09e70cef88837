"""Keeps `report.html` in step with the database."""

from judge_pipeline.storage.files import write_bytes
from judge_pipeline.storage.lock import locked
from judge_pipeline.study.folder import Study
from judge_pipeline.warehouse.publish import fingerprint, is_built, mark_built, refresh_database


def refresh(study: Study) -> None:
    """Brings the database and the report up to date with what is published and scored."""
    with locked(study):
        state = fingerprint(study)
        refresh_database(study)
        if not is_built(study, study.report):
            from judge_pipeline.report.page import render  # Its template and charts load slowly.

            write_bytes(study.report, render(study.database).encode())
            mark_built(study, study.report, state)
