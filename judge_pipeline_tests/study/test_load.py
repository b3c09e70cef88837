import json
import subprocess
import sys
import traceback

import pytest
import yaml

from judge_pipeline.errors import BadInputError
from judge_pipeline.study.load import load_settings

STUDY = """\
name: 007
data: {archive: archive.csv}
selection: {rationale: A test.}
rubric:
  clarity: &clarity
    question: Is it clear?
    decision: Rewrite.
    kind: checkable
    anchors: {pass: Plain., borderline: A pun., fail: Jargon.}
    floor: 0.8
candidates:
  large: &large
    model: openai/large
"""
KEY = "hunter2hunter2"


def load(folder, text):
    (folder / "study.yaml").write_bytes(text if isinstance(text, bytes) else text.encode())
    return load_settings(folder)


def refusal(folder, text):
    with pytest.raises(BadInputError) as raised:
        load(folder, text)
    return raised.value


def with_criterion(line):
    return STUDY.replace("    floor: 0.8\n", f"    floor: 0.8\n    {line}\n")


@pytest.mark.parametrize("scale", ["no, yes", "1, 2, 3", "1.1, 1.10, 007", "null, ~, True"])
def test_a_scale_stays_as_written(tmp_path, scale):
    settings = load(tmp_path, with_criterion(f"scale: [{scale}]"))
    assert settings.criteria["clarity"].scale == tuple(scale.split(", "))


def test_only_params_take_yaml_types(tmp_path):
    params = "{top_p: 1e-3, seed: 7, think: false, user: '7', day: 2027-01-01, stop: [null]}"
    settings = load(tmp_path, STUDY + f"    version: 2027-01-01\n    params: {params}\n")
    assert (settings.name, settings.candidates["large"].version) == ("007", "2027-01-01")
    assert json.dumps(settings.candidates["large"].params) == (
        '{"top_p": 0.001, "seed": 7, "think": false, "user": "7", "day": "2027-01-01", '
        '"stop": [null]}'
    )


def test_json_with_tabs_and_escapes_is_read(tmp_path):
    values = yaml.safe_load(STUDY) | {"name": "Tea 😀", "automation": True}
    settings = load(tmp_path, json.dumps(values, indent="\t"))
    assert (settings.name, settings.automation) == ("Tea 😀", True)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_the_file_may_come_from_windows(tmp_path, encoding):
    text = STUDY.replace("007", "Café").replace("\n", "\r\n")
    assert load(tmp_path, text.encode(encoding)).name == "Café"


def test_an_empty_section_is_the_default_but_null_keeps_its_meaning(tmp_path):
    settings = load(tmp_path, STUDY + "prompt:\nbudget:\nholdout: {cap: null, share: }\n")
    assert (settings.prompt.runs, settings.holdout.cap, settings.holdout.share) == (3, None, 0.2)


def test_a_merged_section_can_be_overridden(tmp_path):
    settings = load(tmp_path, STUDY + "    concurrency: 2\n  small: {<<: *large, model: small}\n")
    small = settings.candidates["small"]
    assert (small.model, small.concurrency) == ("small", 2)


def test_all_problems_are_listed_with_their_lines(tmp_path):
    text = with_criterion("essentail: true").replace("0.8", "80") + "name: again\nholdot: {}\n"
    expected = [
        "line 10: rubric.clarity.floor must be less than or equal to 1, not '80'",
        "line 11: rubric.clarity.essentail is not a known key; the nearest is essential",
        "line 15: name is given twice; it is also on line 1",
        "line 16: holdot is not a known key; the nearest is holdout",
    ]
    for problem, opening in zip(refusal(tmp_path, text).problems, expected, strict=True):
        assert problem.startswith(f"study.yaml, {opening}")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (STUDY.replace("archive.csv", "[{path: a, colums: {}}]"), "the nearest is columns"),
        (STUDY.replace("archive.csv", "{path: a, colums: {}}"), "data.archive.colums is not"),
        (STUDY + "    price: {inpt: 1}\n", "the nearest is input"),
        (STUDY.replace("pass: Plain.", "pas: Plain."), "the nearest is pass"),
        (STUDY.replace("    kind: checkable\n", ""), "line 5: rubric.clarity.kind is missing"),
        (with_criterion("scale: [pass, fail]"), "worst to best"),
        (STUDY.replace("Is it clear?", "Note: is it?"), "line 6: cannot be read as YAML"),
        (STUDY + "\tbias: {}\n", "line 14: holds a tab"),
        (STUDY + "notice: \x07\n", "line 14: holds a control character"),
        (STUDY + "    params: {a: !!int x}\n", "does not fit its type"),
        ("- a\n", "the file must be a section"),
        ("", "is empty"),
        ("#" * 1_000_001, "is over 1,000,000 bytes"),
        ("a: " + "[" * 5000, "nested more than 20 deep"),
        ("a: &a [*a]", "nested more than 20 deep"),
        ("a: &a {<<: *a}", "nested more than 20 deep"),
        (
            "k0: &k0 x\n" + "".join(f"k{n + 1}: &k{n + 1} [{f'*k{n},' * 9}]\n" for n in range(9)),
            "over 50,000 values",
        ),
    ],
    ids=lambda value: value[-30:],
)
def test_a_bad_study_is_refused_with_the_cause(tmp_path, text, cause):
    assert cause in str(refusal(tmp_path, text))


@pytest.mark.parametrize(
    "line",
    [
        "    api_key: KEY",
        "    api_key_env: sk-KEY",
        "    api_key_env: [KEY]",
        "    api_base: https://me:KEY@127.0.0.1/v1",
        "    api_base: http://[KEY]/v1",
        "    params: KEY",
        "    params: {api_key: KEY}",
        "    params: {extra_headers: {Authorization: KEY}}",
        "    params: {extra_body: {auth: [{password: KEY}]}}",
        "    api_key: 'KEY",
        "    api_key: *KEY",
        "    api_key: KEY: x",
        "  other: {model: m, api_key:KEY}",
        "  other: KEY",
        "api_key: KEY",
    ],
)
def test_a_key_is_refused_and_never_shown(tmp_path, line):
    error = refusal(tmp_path, STUDY + line.replace("KEY", KEY))
    assert KEY not in "".join(traceback.format_exception(error))


def test_a_folder_without_a_study_points_to_init(tmp_path):
    with pytest.raises(BadInputError, match="judge-pipeline init"):
        load_settings(tmp_path)


def test_loading_and_listing_files_need_no_pandas():
    imports = "import sys, judge_pipeline.study.load, judge_pipeline.inputs.paths"
    subprocess.run(
        [sys.executable, "-c", f"{imports}; sys.exit('pandas' in sys.modules)"], check=True
    )
