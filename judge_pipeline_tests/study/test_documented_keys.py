import re
from pathlib import Path

from judge_pipeline.study.load import load_settings
from judge_pipeline.study.settings import Settings

PAGE = (Path(__file__).parents[2] / "docs" / "study-file.md").read_text(encoding="utf-8")


def test_every_key_is_documented():
    schema = Settings.model_json_schema()
    sections = [schema, *schema["$defs"].values()]
    keys = {key for section in sections for key in section["properties"]}
    assert {key for key in keys if f"`{key}`" not in PAGE} == set()


def test_the_least_study_loads(tmp_path):
    (tmp_path / "study.yaml").write_text(re.search(r"```yaml\n(.*?)```", PAGE, re.DOTALL)[1])
    assert load_settings(tmp_path).name == "headlines"
