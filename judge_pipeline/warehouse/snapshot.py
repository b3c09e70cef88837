"""Copies a finished round into `frozen/`, where it outlives edits, upgrades and the warehouse."""

from judge_pipeline.pipeline.engine import Engine
from judge_pipeline.pipeline.partitions import partition_path, with_round
from judge_pipeline.storage.files import digest, now, write_bytes
from judge_pipeline.storage.frozen import Frozen
from judge_pipeline.storage.parquet import Stamp, encode, read_stamp
from judge_pipeline.study.folder import Study
from judge_pipeline.tables.provenance import NOTES


def is_taken(engine: Engine) -> bool:
    """Whether `frozen/` holds the round's tables as they are now."""
    files: dict[str, str] = engine.round.frozen.published(engine.round.name).get("tables", {})
    files.pop(NOTES.name, None)
    return files == {name: _file_name(name, stamp) for name, stamp in _stamps(engine).items()}


def take_snapshot(engine: Engine) -> None:
    """Files are named for their content and the list of them is written last, so it is atomic."""
    round_, stamps = engine.round, _stamps(engine)
    folder = round_.frozen.folder / round_.name / "tables"
    files = {name: _file_name(name, stamp) for name, stamp in stamps.items()}
    for name, file in files.items():
        if not (folder / file).exists():
            write_bytes(folder / file, engine.partitions.path(name).read_bytes())
    notes = NOTES.frame({"asset": n, "note": note} for n, s in stamps.items() for note in s.notes)
    data, stamp = encode(with_round(NOTES.to_arrow(notes), round_.name))
    files[NOTES.name] = _file_name(NOTES.name, stamp)
    write_bytes(folder / files[NOTES.name], data)

    content = digest([stamp.content for stamp in stamps.values()])
    before = round_.frozen.published(round_.name)
    manifest = {
        "published_at": before["published_at"] if before.get("content") == content else now(),
        "content": content,
        "study": round_.settings,
        "prompt": round_.prompt(engine.frame("examples")),
        "tables": files,
    }
    round_.frozen.write(f"{round_.name}/published.json", manifest)
    for path in folder.iterdir():
        if path.name not in files.values():
            path.unlink()
    for path in round_.study.warehouse.glob(f"tables/*/*/{round_.name}.parquet"):
        if f"{path.parent.parent.name}/{path.parent.name}" not in files:  # a removed candidate's
            path.unlink()


def restore_partitions(study: Study) -> None:
    """Fills the warehouse's gaps from the snapshots. A closed round's snapshot always wins."""
    frozen = Frozen(study.frozen)
    rounds = frozen.rounds()
    for round_name in rounds:
        for name, kept in frozen.published_files(round_name).items():
            own = partition_path(study, name, round_name)
            is_history = round_name != rounds[-1] or name == NOTES.name
            if not own.exists() or (is_history and read_stamp(own) != read_stamp(kept)):
                write_bytes(own, kept.read_bytes())


def _stamps(engine: Engine) -> dict[str, Stamp]:
    return {name: stamp for name in engine.steps if (stamp := engine.partitions.stamp(name))}


def _file_name(name: str, stamp: Stamp) -> str:
    return f"{name.replace('/', '.')}.{digest(stamp)[:10]}.parquet"
