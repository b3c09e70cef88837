"""Tasks and a labelling config for Label Studio. Its JSON export is read back as labels."""

import json
from collections.abc import Mapping
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import pandas as pd

from judge_pipeline.study.rubric import Criterion


def write_label_studio(
    tasks_path: Path, config_path: Path, criteria: Mapping[str, Criterion], drafts: pd.DataFrame
) -> None:
    """The drafts as blind tasks, in the order given, and the config that asks `criteria`."""
    shown = drafts[["row_id", "text", "format", "reference"]].astype(object)
    tasks = [{"data": draft} for draft in shown.where(shown.notna(), "").to_dict("records")]
    tasks_path.write_text(json.dumps(tasks, ensure_ascii=False, indent=1) + "\n", encoding="utf-8")
    view = Element("View")
    for name in ("text", "format", "reference"):
        if name == "text" or drafts[name].count():
            SubElement(view, "Header", value=name.capitalize(), size="5")
            SubElement(view, "Text", name=name, value=f"${name}")
    for name, criterion in criteria.items():
        view.append(_question(name, criterion))
    indent(view)
    config_path.write_text(tostring(view, "unicode") + "\n", encoding="utf-8")


def _question(name: str, criterion: Criterion) -> Element:
    view = Element("View", style="margin-top: 2em")
    SubElement(view, "Header", value=_literal(criterion.question), size="4")
    anchors = criterion.anchors.model_dump(by_alias=True)
    notes = [f"{kind.capitalize()}: {anchor}" for kind, anchor in anchors.items()]
    if criterion.formats:
        notes.append(f"Answer only for these formats: {', '.join(criterion.formats)}")
    for note in notes:
        SubElement(view, "Header", value=_literal(note), size="5", style="font-weight: normal")
    options = SubElement(
        view, "Choices", name=name, toName="text", choice="single-radio", showInline="true"
    )
    for label in criterion.scale:
        SubElement(options, "Choice", value=_literal(label))
    return view


def _literal(text: str) -> str:
    """Label Studio takes `$5` for a variable. The full-width sign folds back to `$` on reading."""
    return text.replace("$", "\uff04")
