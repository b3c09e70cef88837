from judge_pipeline.inputs.paths import data_files
from judge_pipeline_tests.inputs.studies import problems, study


def paths(data, kind):
    return [file.path for file in data_files(data.folder, data.settings, kind)]


def test_the_labels_folder_is_read_unasked_in_order_and_each_file_once(tmp_path):
    names = ["b.csv", "a.XLSX", "c.csv", "~$a.xlsx", ".hidden.csv", "notes.md"]
    data = study(tmp_path, {f"labels/{n}": "" for n in names}, data={"labels": "./labels/c.csv"})
    assert paths(data, "labels") == ["./labels/c.csv", "labels/a.XLSX", "labels/b.csv"]


def test_a_clone_may_lack_the_empty_labels_folder_but_not_a_named_file(tmp_path):
    assert paths(study(tmp_path, data={"labels": "labels/"}), "labels") == []
    assert problems(study(tmp_path, data={"labels": "x.csv"}))[0].startswith("x.csv: no such file")
