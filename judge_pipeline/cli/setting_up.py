"""`init` and `ui`."""

from pathlib import Path

from judge_pipeline.study.folder import Study


def init(folder: Path, source: Path | None) -> None:
    from judge_pipeline.inputs.starter import write_starter

    print(*write_starter(folder, source), sep="\n")


def ui(folder: Path, port: int) -> None:
    from judge_pipeline.orchestration.server import serve

    study = Study(folder)
    print(f"Study: {study.settings.name}")
    serve(study, port)
