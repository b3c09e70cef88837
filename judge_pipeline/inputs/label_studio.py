"""Label Studio's JSON export, as plain records."""

from collections.abc import Iterable, Iterator
from typing import Any

from judge_pipeline.inputs.layout import FileError


def flattened(records: Iterable[tuple[int, Any]], labels: bool) -> Iterator[tuple[int, Any]]:
    """Each task as its `labels`, or else as its data. Other records pass as they are."""
    for row, record in records:
        if not isinstance(record, dict):
            raise FileError('is not an object such as {"text": "..."}', row)
        if not (isinstance(record.get("data"), dict) and _is_task(record)):
            yield row, record
        elif not labels:
            yield row, record["data"]
        else:
            try:
                yield from ((row, record["data"] | label) for label in _labels(record))
            except (KeyError, TypeError, AttributeError):
                raise FileError("is not a task as Label Studio exports it", row) from None


def _is_task(record: dict[str, Any]) -> bool:
    return "annotations" in record or record.keys() <= {"id", "data", "meta", "predictions"}


def _labels(task: dict[str, Any]) -> Iterator[dict[str, Any]]:
    for annotation in task.get("annotations") or ():
        if annotation.get("was_cancelled"):
            continue
        # One export gives the same person both as a number and as an object.
        person = annotation["completed_by"]
        rater = person.get("id", person.get("email")) if isinstance(person, dict) else person
        for result in annotation["result"]:
            value = result.get("value", {})
            for label in [value["rating"]] if "rating" in value else value.get("choices", ()):
                yield {"rater": rater, "criterion": result["from_name"], "label": label}
