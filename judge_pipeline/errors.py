"""The two ways in which a command can end early, each with its exit status."""

from collections.abc import Sequence

MOST_PROBLEMS_SHOWN = 50


class PipelineError(Exception):
    """A fault that is reported as a message, with no traceback."""

    exit_status: int


class BadInputError(PipelineError):
    """Something the user supplied is wrong. Each problem names its file, row and cause."""

    exit_status = 2

    def __init__(self, *problems: str) -> None:
        super().__init__(*problems)
        self.problems: Sequence[str] = problems

    def __str__(self) -> str:
        hidden = len(self.problems) - MOST_PROBLEMS_SHOWN
        more = [f"... and {hidden:,} more."] if hidden > 0 else []
        return "\n".join([*self.problems[:MOST_PROBLEMS_SHOWN], *more])


class IncompleteError(PipelineError):
    """The work stopped part way (an outage, the budget). Every paid reply is kept."""

    exit_status = 1
