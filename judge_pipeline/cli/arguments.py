"""The commands and their options."""

from argparse import ArgumentParser, ArgumentTypeError
from datetime import date
from pathlib import Path

STATUSES = (
    "Exit status: 0 done, whatever the verdict; 1 incomplete, with all paid work kept; 2 bad input."
)


def parser() -> ArgumentParser:
    root = ArgumentParser(
        prog="judge-pipeline",
        description="Finds out which language model can be trusted to score your copy.",
        epilog=STATUSES,
    )
    commands = root.add_subparsers(required=True, metavar="COMMAND")

    def add(
        name: str, target: str, purpose: str, study: bool = True, rounds: bool = True
    ) -> ArgumentParser:
        command = commands.add_parser(name, help=purpose, description=purpose, epilog=STATUSES)
        command.set_defaults(command=target)
        if study:
            about = "the study's folder (default: the current one)"
            command.add_argument(
                "folder", metavar="STUDY", nargs="?", default=".", type=Path, help=about
            )
        if rounds:
            about = "a quarter, such as 2027-Q1 (default: the latest one opened)"
            command.add_argument("--round", dest="round_name", metavar="ROUND", help=about)
        return command

    demo = add("demo", "validation:demo", "run the example study, with no key or network", False)
    demo.add_argument(
        "folder",
        metavar="FOLDER",
        nargs="?",
        default="judge-pipeline-demo",
        type=Path,
        help="where to put it (default: %(default)s)",
    )

    init = add("init", "setting_up:init", "write a starter study", rounds=False)
    init.add_argument(
        "--from", dest="source", metavar="FILE", type=Path, help="your sheet of drafts"
    )

    add(
        "plan",
        "planning:plan",
        "show what is out of date, what it would cost, and the labels needed",
    )

    run = add("run", "validation:run", "bring the round up to date, publish it, print the verdict")
    run.add_argument("--refreeze", action="store_true", help="draw the splits anew; this is logged")
    for option, claim in (
        ("--same-meaning", "the new wording of CRITERION means what the old one did"),
        ("--relabelled", "the label files were redone, in place, for CRITERION's new wording"),
    ):
        run.add_argument(option, action="append", default=[], metavar="CRITERION", help=claim)

    trial = add("try", "labelling:try_prompt", "score the prompt on labelled working drafts")
    trial.add_argument("--candidate", metavar="NAME", help="default: every model")
    trial.add_argument("--rows", type=_positive, default=60, help="default: %(default)s")

    sheets = add("sheets", "labelling:sheets", "write labelling sheets and the adjudication sheet")
    sheets.add_argument("--raters", nargs="+", metavar="NAME", help="default: the two most active")

    promote = add("promote", "production:promote", "make a candidate the judge in use")
    promote.add_argument("name", metavar="NAME", nargs="?", help="default: the selected one")

    score = add("score", "production:score", "score new drafts with the judge in use", rounds=False)
    score.add_argument("file", metavar="FILE", type=Path, help="drafts, with the archive's columns")
    score.add_argument("--out", metavar="FILE", type=Path, help="csv, tsv, xlsx, parquet or jsonl")
    score.add_argument("--candidate", metavar="NAME", help="use this one, unvalidated, instead")
    score.add_argument("--dry-run", action="store_true", help="only give the calls and their cost")

    queue = add("queue", "production:queue", "write the week's review sheet", rounds=False)
    queue.add_argument("--out", metavar="FILE", type=Path, required=True, help="xlsx or csv")
    queue.add_argument(
        "--week",
        metavar="DATE",
        type=date.fromisoformat,
        help="any day of it, such as 2027-01-04 (default: the last week with scores)",
    )

    ui = add("ui", "setting_up:ui", "start the Dagster UI and daemon on 127.0.0.1", rounds=False)
    ui.add_argument("--port", type=_positive, default=3000, help="default: %(default)s")
    return root


def _positive(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise ArgumentTypeError(f"{text!r} is not a whole number above 0")
    return int(text)
