"""Publishes a finished round, and keeps `judge.duckdb` in step with the files."""

from collections import defaultdict
from pathlib import Path

from judge_pipeline.inputs.paths import data_files
from judge_pipeline.pipeline.engine import Engine
from judge_pipeline.pipeline.round import Round
from judge_pipeline.pipeline.sources import code_version
from judge_pipeline.production import judge_in_use
from judge_pipeline.production.pass_rates import pass_rates
from judge_pipeline.production.review_queue import queue_files
from judge_pipeline.storage.files import digest, file_digest, read_json, write_json
from judge_pipeline.storage.frozen import Frozen
from judge_pipeline.storage.lock import locked
from judge_pipeline.storage.parquet import segments
from judge_pipeline.storage.scores import scores_folder
from judge_pipeline.study.folder import Study
from judge_pipeline.tables.catalogue import PUBLISHED
from judge_pipeline.warehouse import history, snapshot

BUILT = ".built.json"


def publish(engine: Engine) -> None:
    """Refuses while any step is out of date: no old verdict may stand under a new study."""
    study = engine.round.study
    with locked(study):
        if not engine.round.is_closed:
            engine.require(engine.steps)
            if not snapshot.is_taken(engine):
                snapshot.take_snapshot(engine)
            judge_in_use.adopt_first(study, engine.round.name)
        refresh_database(study)


def is_published(engine: Engine) -> bool:
    study = engine.round.study
    is_taken = engine.round.is_closed or snapshot.is_taken(engine)
    return is_taken and all(is_built(study, path) for path in (study.database, study.report))


def refresh_database(study: Study) -> None:
    with locked(study):
        if is_built(study, study.database):
            return
        from judge_pipeline.warehouse.database import Source, build_database  # DuckDB loads slowly

        state, frozen = fingerprint(study), Frozen(study.frozen)
        snapshot.restore_partitions(study)
        files = defaultdict(list, scores=segments(scores_folder(study)))
        files["review_queue"] = queue_files(study)
        for round_name in frozen.rounds():
            for name, path in frozen.published_files(round_name).items():
                files[name].append(path)
        frames = {
            "rounds": history.rounds(frozen),
            "decision_log": history.decision_log(frozen),
            "spend": history.spend(study),
            "judge_in_use": judge_in_use.as_table(study),
            "pass_rates": pass_rates(Round(study, dry=True)),
        }
        sources: dict[str, Source] = {name: files[name] for name in files if name in PUBLISHED}
        sources |= {name: PUBLISHED[name].with_round.to_arrow(f) for name, f in frames.items()}
        for leftover in study.warehouse.glob(".*.tmp*"):  # of a build that was killed
            if leftover.is_file():
                leftover.unlink()
        build_database(study.database, sources)
        mark_built(study, study.database, state)


def fingerprint(study: Study) -> str:
    """A digest of all that the database is built from."""
    records = sorted([*study.frozen.glob("*.json*"), *study.frozen.glob("*/published.json")])
    records += queue_files(study)
    if queue_files(study):
        corrections = data_files(study.folder, study.settings, "corrections")
        records += [study.folder / file.path for file in corrections]
    growing = segments(scores_folder(study))
    growing += [path for root in history.reply_roots(study) for path in sorted(root.glob("*/*"))]
    rounds = Frozen(study.frozen).rounds()
    return digest([code_version(), rounds, [*map(file_digest, records)], [p.name for p in growing]])


def _marks(study: Study) -> dict[str, str]:
    return read_json(study.warehouse / BUILT)


def is_built(study: Study, path: Path) -> bool:
    return path.exists() and _marks(study).get(path.name) == fingerprint(study)


def mark_built(study: Study, path: Path, state: str) -> None:
    """`state` is the fingerprint from before the file was built."""
    write_json(study.warehouse / BUILT, _marks(study) | {path.name: state})
