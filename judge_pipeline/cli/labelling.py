"""`sheets` and `try`."""

from collections.abc import Iterator
from contextlib import contextmanager
from math import isnan
from pathlib import Path

from judge_pipeline.errors import BadInputError
from judge_pipeline.labelling import tries
from judge_pipeline.pipeline.engine import Engine
from judge_pipeline.pipeline.round import Round
from judge_pipeline.report.verdict import aligned, bullet, money, wrap
from judge_pipeline.storage.lock import locked
from judge_pipeline.study.folder import Study

MISSES_SHOWN = 8


def sheets(folder: Path, round_name: str | None, raters: list[str] | None) -> None:
    from judge_pipeline.labelling.handouts import write_handouts  # openpyxl loads slowly

    with _open_round(folder, round_name) as engine:
        handouts = write_handouts(engine, raters)
    if not handouts:
        print("No label is missing and none is disputed, so there is no sheet to write.")
        return
    print(*aligned([[str(sheet.path), f"{sheet.rows:,} rows"] for sheet in handouts]), sep="\n")
    print(
        "\nRaters work apart, and start with any pilot sheet: if they disagree on it, reword the\n"
        "rubric before the rest. Save each filled sheet where it is, or put a Label Studio JSON\n"
        "export in labels/. Then `sheets` lists any disputes, and `run` validates."
    )


def try_prompt(folder: Path, round_name: str | None, candidate: str | None, rows: int) -> None:
    with _open_round(folder, round_name) as engine:
        live = {n: c for n, c in engine.round.settings.candidates.items() if c.is_live}
        names = [candidate] if candidate else [n for n, c in live.items() if c.model] or list(live)
        if not names:
            raise BadInputError("Every candidate is recorded or retired, so none can be tried.")
        results, paid = tries.try_prompt(engine, names, rows)
    for result in results:
        _print_try(result)
    print(f"{paid.calls:,} calls, {money(paid.dollars)}. The holdout was not touched.")


@contextmanager
def _open_round(folder: Path, round_name: str | None) -> Iterator[Engine]:
    study = Study(folder)
    with locked(study):
        round_ = Round(study, round_name)
        round_.require_open()
        yield Engine(round_)


def _print_try(result: tries.Try) -> None:
    print(f"{result.candidate}: {money(result.cost_per_1000)} per 1,000 drafts")
    lines = [["", "agreement", "drafts", "change since the last try, in points (95% interval)"]]
    for outcome in result.outcomes:
        change, low, high = (100 * end for end in outcome.change)
        since = "no earlier try" if isnan(change) else f"{change:+.1f} ({low:+.1f} to {high:+.1f})"
        lines.append([outcome.criterion, f"{outcome.agreement:.1%}", str(outcome.rows), since])
    print(*aligned(lines), sep="\n")
    print(wrap(f"{len(result.misses)} misses" + (":" if len(result.misses) else ".")))
    for miss in result.misses.head(MISSES_SHOWN).to_dict("records"):
        said = f"said {miss['label']}: {miss['rationale']!r}" if miss["label"] else "gave no label"
        print(bullet(f"{miss['text']!r} is {miss['gold']} on {miss['criterion']}; it {said}"))
    print()
