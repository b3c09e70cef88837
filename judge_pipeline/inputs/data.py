"""Everything that a study's data files say, read once and checked."""

from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path

import pandas as pd

from judge_pipeline.decoding import open_text
from judge_pipeline.errors import BadInputError
from judge_pipeline.inputs import labels, outcomes, recorded
from judge_pipeline.inputs.catalogue import Catalogue, Lookup
from judge_pipeline.inputs.drafts import read_archive
from judge_pipeline.inputs.layout import Layout
from judge_pipeline.inputs.lines import finished, recoded
from judge_pipeline.inputs.paths import KINDS, Kind, data_files, expand
from judge_pipeline.inputs.problems import Problems
from judge_pipeline.inputs.reader import read_lines
from judge_pipeline.study.fields import DataFile
from judge_pipeline.study.rubric import fold
from judge_pipeline.study.settings import Settings

LONGEST_VOICE_GUIDE = 100_000
LENGTH_PAIRS = Layout(("text", "padded"), ("format",))
Labelled = Callable[[pd.DataFrame, Settings, Catalogue, Problems], pd.DataFrame]


class StudyData:
    """A study's files as frames: text as objects, None for what is missing, a RangeIndex.

    Each frame is read when first asked for, and raises BadInputError with all its problems.
    `known` holds drafts outside the archive (row_id, text, format, reference), and `lookup` gives
    the same columns for ids that are in neither.
    """

    def __init__(
        self,
        folder: Path,
        settings: Settings,
        known: pd.DataFrame | None = None,
        lookup: Lookup | None = None,
    ) -> None:
        self.folder = folder
        self.settings = settings
        self._known = known
        self._lookup = lookup
        self._recorded: dict[str, pd.DataFrame] = {}

    @property
    def archive(self) -> pd.DataFrame:
        """row_id, text, format, band, source, author, value, group, reference, and the strata."""
        return _sound(*self._archive)

    @cached_property
    def labels(self) -> pd.DataFrame:
        """row_id, rater, criterion, label, file."""
        layout = labels.labels_layout(self.settings)
        return self._labelled(self._files("labels"), layout, labels.ratings)

    @cached_property
    def adjudications(self) -> pd.DataFrame:
        """row_id, criterion, label, adjudicator, reason, file."""
        files = self._files("adjudications")
        return self._labelled(files, labels.ADJUDICATIONS, labels.adjudications)

    @cached_property
    def corrections(self) -> pd.DataFrame:
        """row_id, criterion, label, editor, reason, the draft, week, queued_for, file."""
        return self._labelled(self._files("corrections"), labels.CORRECTIONS, labels.corrections)

    @cached_property
    def examples(self) -> pd.DataFrame:
        """row_id, text, format, reference, criterion, label, rationale."""
        files = expand(self.folder, self.settings.prompt.examples)
        return self._labelled(files, labels.examples_layout(self.settings), labels.examples)

    @cached_property
    def outcomes(self) -> pd.DataFrame:
        """campaign, row_id, text, format, reference, impressions, clicks."""
        problems = Problems()
        lines = read_lines(self.folder, self._files("outcomes"), outcomes.LAYOUT, problems)
        return _sound(outcomes.outcomes(lines, self._catalogue, problems), problems)

    @cached_property
    def length_pairs(self) -> pd.DataFrame:
        """text, padded, format."""
        problems = Problems()
        files = expand(self.folder, self.settings.bias.length_pairs)
        lines = read_lines(self.folder, files, LENGTH_PAIRS, problems)
        lines["format"] = recoded(lines["format"], fold)
        lines = problems.require(lines, LENGTH_PAIRS.required)
        return _sound(finished(lines, LENGTH_PAIRS.names), problems)

    @cached_property
    def voice_guide(self) -> str:
        """The text of `prompt.voice_guide`; empty if there is none."""
        if (name := self.settings.prompt.voice_guide) is None:
            return ""
        try:
            with open_text(self.folder / name) as file:
                guide = file.read(LONGEST_VOICE_GUIDE + 1)
        except OSError as error:
            raise BadInputError(f"{name}: cannot be read: {error.strerror}") from None
        except UnicodeError:
            guide = "\0"
        if "\0" in guide or guide.startswith("%PDF"):
            raise BadInputError(f"{name}: is not plain text; save it as a UTF-8 .txt or .md file")
        if len(guide) > LONGEST_VOICE_GUIDE:
            raise BadInputError(f"{name}: is over {LONGEST_VOICE_GUIDE:,} characters long")
        return guide.strip()

    def recorded(self, name: str) -> pd.DataFrame:
        """The replies of the recorded candidate `name`, with the columns of `recorded.COLUMNS`."""
        if name not in self._recorded:
            problems = Problems()
            files = expand(self.folder, self.settings.candidates[name].recorded)
            lines = read_lines(self.folder, files, recorded.LAYOUT, problems)
            replies = recorded.recorded(lines, self.settings, problems)
            self._recorded[name] = _sound(replies, problems)
        return self._recorded[name]

    def check(self) -> None:
        """Reads every file. Raises one BadInputError with the problems of them all."""
        parts = (*KINDS, "examples", "length_pairs", "voice_guide")
        reads: list[Callable[[], object]] = [partial(getattr, self, part) for part in parts]
        reads += [
            partial(self.recorded, n) for n, c in self.settings.candidates.items() if c.recorded
        ]
        problems = Problems()
        for read in reads:
            try:
                read()
            except BadInputError as error:
                problems.messages += error.problems
        problems.raise_any()

    @cached_property
    def _archive(self) -> tuple[pd.DataFrame, Problems]:
        """The archive as far as it can be read, so that the other files can still be checked."""
        problems = Problems()
        files = []
        try:
            files = self._files("archive")
        except BadInputError as error:
            problems.messages += error.problems
            problems.unread = True
        strata = self.settings.holdout.strata or ()
        return read_archive(self.folder, files, strata, problems), problems

    @property
    def _catalogue(self) -> Catalogue:
        archive, problems = self._archive
        return Catalogue(archive, not problems.unread, self._known, self._lookup)

    def _files(self, kind: Kind) -> list[DataFile]:
        return data_files(self.folder, self.settings, kind)

    def _labelled(
        self, files: Sequence[DataFile], layout: Layout, finish: Labelled
    ) -> pd.DataFrame:
        problems = Problems()
        drafts = self._catalogue
        # The lines have no name here, so that `finish` can free them as it goes.
        frame = finish(
            read_lines(self.folder, files, layout, problems), self.settings, drafts, problems
        )
        return _sound(frame, problems)


def _sound(frame: pd.DataFrame, problems: Problems) -> pd.DataFrame:
    problems.raise_any()
    return frame
