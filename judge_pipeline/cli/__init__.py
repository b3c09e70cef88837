"""The `judge-pipeline` command. Nothing heavy is imported until a command has been chosen."""

import gc
import sys
from collections.abc import Callable, Sequence
from importlib import import_module
from io import TextIOWrapper
from typing import NoReturn

from judge_pipeline.cli.arguments import parser
from judge_pipeline.errors import IncompleteError, PipelineError


def main() -> NoReturn:
    # The libraries' long-lived objects make the collector's default pace a tenth of a short run.
    gc.set_threshold(100_000, 20, 20)
    if isinstance(sys.stdout, TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    status = execute(sys.argv[1:])
    gc.freeze()
    sys.exit(status)


def execute(arguments: Sequence[str]) -> int:
    """Runs one command and returns its exit status."""
    options = vars(parser().parse_args(arguments))
    module, _, name = options.pop("command").partition(":")
    try:
        command: Callable[..., None] = getattr(import_module(f"{__name__}.{module}"), name)
        command(**options)
    except PipelineError as error:
        print(error, file=sys.stderr)
        return error.exit_status
    except (KeyboardInterrupt, OSError) as error:
        cause = error if isinstance(error, OSError) else "interrupted"
        print(f"Stopped: {cause}. Paid replies are kept; run again to resume.", file=sys.stderr)
        return IncompleteError.exit_status
    return 0
