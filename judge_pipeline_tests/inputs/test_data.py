import json

import pandas as pd
import pytest

from judge_pipeline.inputs.data import StudyData
from judge_pipeline_tests.inputs.studies import criterion, problems, rows, study
from judge_pipeline_tests.shared_data import shared_path

LONG = "row_id,rater,criterion,label\n"
RATING = ("row_id", "rater", "criterion", "label")
COUNTS = "campaign,row_id,text,impressions,clicks\n"


def outside(row_id):
    return pd.DataFrame([{"row_id": row_id, "text": "Gone", "format": "ad", "reference": None}])


def test_labels_are_spelled_as_on_the_scale(tmp_path):
    labels = LONG + (
        "007,ana,Clarity, PASS\u200b\n007,Ana,clarity,pass\n007,ana,stars,3.0\n"
        "1.1,ana,stars,NA\n1.10,ana,clarity,\n1.10,ana,length_ok,fits\n"
    )
    data = study(tmp_path, {"labels/a.csv": labels})
    assert rows(data.labels, *RATING, "file") == [
        ("007", "ana", "clarity", "pass", "labels/a.csv"),
        ("007", "ana", "stars", "3", "labels/a.csv"),
        ("1.1", "ana", "stars", "NA", "labels/a.csv"),
    ]


def test_wide_labels_with_no_rater_belong_to_the_file(tmp_path):
    data = study(tmp_path, {"labels/ben.csv": "row_id,clarity,stars\n007,fail,2\n1.10,pass,\n"})
    assert rows(data.labels, *RATING) == [
        ("007", "ben", "clarity", "fail"),
        ("007", "ben", "stars", "2"),
        ("1.10", "ben", "clarity", "pass"),
    ]


def test_a_misspelt_criterion_column_is_not_passed_over(tmp_path):
    data = study(tmp_path, {"labels/a.csv": "row_id,clarrity,stars\n007,fail,2\n"})
    assert "has no column 'clarity'" in problems(data)[0]


def test_the_problems_of_all_files_are_listed_at_once(tmp_path):
    files = {
        "archive.csv": "row_id,text,value\n007,Tea,lots\n",
        "labels/a.csv": LONG + "7,a,clarity,pass\n007,a,clarty,pass\n007,a,stars,9\n"
        "007,a,clarity,pass\n007,,clarity,pass\n",
        "labels/b.csv": LONG + "007,a,clarity,fail\n",
        "o.csv": COUNTS + "c,007,,10,11\nc,new,,10,1\n",
    }
    data = study(tmp_path, files, data={"outcomes": "o.csv"}, prompt={"voice_guide": "v.md"})
    expected = [
        "archive.csv, row 2: value 'lots' is not a number",
        "labels/a.csv, row 2: row_id '7' is not in the archive (did a spreadsheet change '007'?)",
        "labels/a.csv, row 3: criterion 'clarty' is not in the rubric (clarity, stars; did you",
        "labels/a.csv, row 4: label '9' is not on the scale of stars (1, 2, 3, NA)",
        "labels/a.csv, row 6: rater is empty",
        "labels/b.csv, row 2: row_id '007', rater 'a', criterion 'clarity' has label 'fail' here",
        "o.csv, row 2: clicks (11) are above impressions (10)",
        "o.csv, row 3: row_id 'new' is not in the archive, and no text is given",
        "v.md: cannot be read",
    ]
    for problem, opening in zip(sorted(problems(data)), expected, strict=True):
        assert problem.startswith(opening)


def test_a_fault_on_every_row_is_counted_and_not_listed_in_full(tmp_path):
    labels = LONG + "".join(f"x{n},a,clarity,pass\n" for n in range(120))
    found = problems(study(tmp_path, {"labels/a.csv": labels}))
    assert len(found) == 20
    assert found[-1].endswith("(and 100 more like this)")


def test_an_unreadable_archive_does_not_make_every_label_unknown(tmp_path):
    files = {"archive.csv": "headline\nTea\n", "labels/a.csv": LONG + "007,a,clarity,pass\n"}
    assert len(problems(study(tmp_path, files))) == 1


def test_drafts_outside_the_archive_are_found_among_the_known_and_then_looked_up(tmp_path):
    files = {
        "labels/a.csv": LONG + "frozen,a,clarity,pass\n",
        "corrections/eva.csv": "row_id,criterion,label\nfrozen,clarity,fail\nscored,stars,1\n",
    }
    asked = []

    def lookup(ids):
        asked.extend(ids)
        return outside("scored")

    data = StudyData(tmp_path, study(tmp_path, files).settings, outside("frozen"), lookup)
    assert list(data.labels["row_id"]) == ["frozen"]
    assert rows(data.corrections, "row_id", "text", "editor") == [
        ("frozen", "Gone", "eva"),
        ("scored", "Gone", "eva"),
    ]
    assert asked == ["scored"]


def test_two_adjudications_of_one_cell_must_agree(tmp_path):
    content = "row_id,criterion,label\n007,clarity,pass\n1.1,clarity,\n007,clarity,fail\n"
    assert "row 4" in problems(study(tmp_path, {"adjudications/a.csv": content}))[0]


def test_outcomes_are_summed_and_find_their_drafts(tmp_path):
    content = COUNTS + 'c,007,,"1,000",4\nc,007,,19,1\nc,,Steel,5,0\nc,new,New,7,1\nd,new,,2,2\n'
    data = study(tmp_path, {"o.csv": content}, data={"outcomes": "o.csv"})
    assert rows(data.outcomes, "campaign", "row_id", "text", "impressions", "clicks") == [
        ("c", "007", "Tea in a minute", 1019, 5),
        ("c", "1.1", "Steel", 5, 0),
        ("c", "new", "New", 7, 1),
        ("d", "new", "New", 2, 2),
    ]


def test_examples_are_long_or_wide_and_by_id_or_by_text(tmp_path):
    files = {
        "a.csv": "row_id,criterion,label,rationale\n007,clarity,Pass,Plain\n",
        "b.csv": "text,clarity,stars\nSteel,fail,1\n",
    }
    data = study(tmp_path, files, prompt={"examples": list(files)})
    assert rows(data.examples, "row_id", "text", "format", "label", "rationale") == [
        ("007", "Tea in a minute", "ad", "pass", "Plain"),
        ("1.1", "Steel", "ad", "fail", None),
        ("1.1", "Steel", "ad", "1", None),
    ]


def test_length_pairs_and_the_voice_guide_are_read(tmp_path):
    files = {"p.csv": "text,padded\nTea,Tea indeed\n", "v.md": "Be brief.\r\n".encode("utf-16")}
    data = study(tmp_path, files, bias={"length_pairs": "p.csv"}, prompt={"voice_guide": "v.md"})
    assert rows(data.length_pairs, "text", "padded", "format") == [("Tea", "Tea indeed", None)]
    assert data.voice_guide == "Be brief."


def test_a_recorded_label_off_the_scale_is_no_label(tmp_path):
    content = (
        "row_id,run_index,criterion,label,input_tokens,condition,status\n"
        "007,1,clarity,PASS,90,,\n007,2,clarity,maybe,,,\n007,3,clarity,,,,Refused\n"
        "007,1,all,First,,forward,\n"
    )
    data = study(tmp_path, {"r.csv": content}, candidates={"old": {"recorded": "r.csv"}})
    assert rows(data.recorded("old"), "run_index", "label", "status", "condition") == [
        (1, "pass", "ok", "plain"),
        (2, None, "invalid", "plain"),
        (3, None, "refused", "plain"),
        (1, "first", "ok", "forward"),
    ]
    assert data.recorded("old")["input_tokens"].sum() == 90


def test_recorded_runs_count_from_one_and_do_not_clash(tmp_path):
    content = "row_id,run_index,criterion,label\n007,0,stars,1\n007,1,stars,1\n007,1,stars,2\n"
    data = study(tmp_path, {"r.csv": content}, candidates={"old": {"recorded": "r.csv"}})
    assert [problem.split(":")[0] for problem in problems(data)] == ["r.csv, row 2", "r.csv, row 4"]


def test_files_with_only_a_header_give_empty_frames(tmp_path):
    files = {"archive.csv": "text", "labels/a.csv": LONG, "labels/b.jsonl": "", "o.csv": COUNTS}
    files["r.csv"] = "row_id,criterion,label\n"
    data = study(
        tmp_path, files, data={"outcomes": "o.csv"}, candidates={"old": {"recorded": "r.csv"}}
    )
    frames = [data.archive, data.labels, data.outcomes, data.corrections, data.recorded("old")]
    assert all(frame.empty and frame["row_id"].dtype == object for frame in frames)


def test_label_studio_ratings_count_and_notes_do_not(tmp_path):
    results = [
        {"from_name": "stars", "value": {"rating": 3}},
        {"from_name": "note", "value": {"text": ["Odd"]}},
    ]
    tasks = [{"data": {"row_id": 1.1}, "annotations": [{"completed_by": 4, "result": results}]}]
    data = study(tmp_path, {"labels/a.json": json.dumps(tasks)})
    assert rows(data.labels, *RATING) == [("1.1", "4", "stars", "3")]


def test_a_label_studio_export_gives_six_labels_from_two_raters(tmp_path):
    export = str(shared_path("samples/label_studio_export.json"))
    rubric = {"clarity": criterion(), "specificity": criterion()}
    data = study(tmp_path, data={"archive": export, "labels": export}, rubric=rubric)
    assert data.labels["rater"].value_counts().to_dict() == {"1": 2, "2": 4}


@pytest.mark.parametrize("ids", [{"row_id": "Ad ID"}, {}])
def test_a_google_ads_report_gives_three_ads_and_their_counts(tmp_path, ids):
    path = str(shared_path("samples/google_ads_report.csv"))
    report = {"path": path, "columns": {"text": "Headline 1"} | ids}
    data = study(tmp_path, data={"archive": report, "outcomes": report})
    assert list(data.outcomes["row_id"]) == list(data.archive["row_id"])
    assert len(data.archive) == 3
    assert list(data.outcomes[["clicks", "impressions"]].sum()) == [69, 2006]
