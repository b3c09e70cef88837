"""An Inspect task that sends the messages in the file that WORKLOAD names, and scores nothing."""

import json
import os
from pathlib import Path

from inspect_ai import Task, task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser, GenerateConfig


@task
def judge() -> Task:
    work = json.loads(Path(os.environ["WORKLOAD"]).read_text())
    return Task(
        dataset=[
            Sample([ChatMessageSystem(content=work["system"]), ChatMessageUser(content=draft)])
            for draft in work["drafts"]
        ],
        epochs=work["runs"],
        config=GenerateConfig(
            temperature=work["temperature"],
            extra_body={"response_format": work["response_format"]},
        ),
    )
