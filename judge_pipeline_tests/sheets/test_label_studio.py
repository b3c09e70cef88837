import json
from xml.etree import ElementTree

from judge_pipeline.inputs.data import StudyData
from judge_pipeline.sheets.label_studio import write_label_studio
from judge_pipeline_tests.inputs.studies import criterion, rows, study
from judge_pipeline_tests.sheets.awkward import DRAFTS, IDS


def test_tasks_answered_by_the_config_are_read_back(tmp_path):
    rubric = {"price": criterion(question='Is "$5" <shown>?', scale=["none", "$5"])}
    settings = study(tmp_path, rubric=rubric, data={"labels": "tasks.json"}).settings
    path, config = tmp_path / "tasks.json", tmp_path / "config.xml"
    write_label_studio(path, config, settings.criteria, DRAFTS.assign(source="model"))
    view, tasks = ElementTree.parse(config), json.loads(path.read_bytes())
    variables = [e.get("value") for e in view.iter() if "$" in e.get("value", "")]
    assert variables == ["$text", "$format"]
    assert list(tasks[0]["data"]) == ["row_id", "text", "format", "reference"]
    choices = view.find(".//Choices")
    result = {"from_name": choices.get("name"), "value": {"choices": [choices[1].get("value")]}}
    answer = {"annotations": [{"completed_by": 3, "result": [result]}]}
    path.write_text(json.dumps([task | answer for task in tasks]))
    labels = StudyData(tmp_path, settings, known=DRAFTS).labels
    assert rows(labels, "row_id", "label") == [(row_id, "$5") for row_id in IDS]
