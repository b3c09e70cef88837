import subprocess

from judge_pipeline_tests.harness import COMMAND


def test_text_that_the_terminal_cannot_show_is_escaped(validated, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    folder = validated.edit({"name": "見出し"}).folder
    done = subprocess.run([*COMMAND, "plan", folder], capture_output=True)
    assert done.returncode == 0, done.stderr
    assert rb"\u898b\u51fa\u3057" in done.stdout
