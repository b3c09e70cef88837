"""The study as a Dagster resource, and an IO manager over its Parquet files."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path

import dagster as dg
import pandas as pd

from judge_pipeline.errors import BadInputError, PipelineError
from judge_pipeline.pipeline.engine import Engine
from judge_pipeline.pipeline.partitions import partition_path
from judge_pipeline.pipeline.round import Round
from judge_pipeline.storage.parquet import read_table
from judge_pipeline.study.folder import Study

MOST_STARTS = 3


class StudyResource(dg.ConfigurableResource["StudyResource"]):
    folder: str
    output: str | None = None

    def read(self) -> Study:
        """The study as its files are now, whenever the definitions were loaded."""
        return Study(Path(self.folder), Path(self.output) if self.output else None)

    def engine(self, run_id: str, round_name: str | None) -> Engine:
        """The steps that one process runs share an engine, so that each file is read once."""
        engine = _engine(self.read(), run_id, round_name)
        engine.partitions.forget()
        return engine


@lru_cache(maxsize=1)
def _engine(study: Study, run_id: str, round_name: str | None) -> Engine:
    return Engine(Round(study, round_name))


class PartitionIOManager(dg.ConfigurableIOManager):
    """Hands the tables to your own downstream assets. The engine has already written them."""

    study: StudyResource

    def handle_output(self, context: dg.OutputContext, obj: object) -> None:
        if context.has_asset_partitions:
            path = self._path(context.asset_key, context.asset_partition_key)
            context.add_output_metadata({"path": dg.MetadataValue.path(path)})

    def load_input(self, context: dg.InputContext) -> pd.DataFrame:
        paths = (self._path(context.asset_key, name) for name in context.asset_partition_keys)
        frames: list[pd.DataFrame] = [read_table(path).to_pandas() for path in paths]
        return pd.concat(frames, ignore_index=True)

    def _path(self, key: dg.AssetKey, round_name: str) -> Path:
        step = key.to_user_string().replace("__", "/", 1)
        return partition_path(self.study.read(), step, round_name)


@contextmanager
def reported(context: dg.AssetExecutionContext) -> Iterator[None]:
    """Shows the pipeline's own errors as a message, as the command line does."""
    _refuse_if_it_keeps_dying(context)
    try:
        yield
    except PipelineError as error:
        raise dg.Failure(str(error), allow_retries=not isinstance(error, BadInputError)) from None


def _refuse_if_it_keeps_dying(context: dg.AssetExecutionContext) -> None:
    """Workers start a step again whenever its process dies, and would do so for ever."""
    step = context.get_step_execution_context().step.key
    starts = context.instance.all_logs(context.run.run_id, dg.DagsterEventType.STEP_START)
    if sum(start.step_key == step for start in starts) > MOST_STARTS:
        message = f"This step's process died {MOST_STARTS} times. Check the workers' memory."
        raise dg.Failure(message, allow_retries=False)
