"""Runs the commands and the code that the README and the docs show. The queries have their own."""

import re
import shutil
import signal
import subprocess
import sys

import pandas as pd
import pytest
import yaml

from judge_pipeline.study.folder import EXAMPLE
from judge_pipeline_tests import editors
from judge_pipeline_tests.harness import COMMAND, ROOT, command
from judge_pipeline_tests.manual import CLUSTER_PAGE, PAGES, blocks, commands
from judge_pipeline_tests.processes import dagster_ui_answers, free_port, running, wait_for

RUN_BY_THE_CLUSTER_TEST = ("celery", "cd", "dagster-daemon", "dagster-webserver", "dagster")
SHORTENED = {"benchmarks.calibration": ["--only", "kappa", "--replicates", "20"]}
MADE = {
    "benchmarks.example.clicks": ["outcomes.csv"],
    "benchmarks.example.record": ["smollm2-360m.csv"],
}


@pytest.fixture
def desk(validated, tmp_path, monkeypatch):
    """The files that the docs suppose a reader to have."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(validated.folder / "archive.csv", "archive.csv")
    editors.write_drafts(tmp_path / "drafts.csv", range(5000, 5020))
    (tmp_path / "headlines").symlink_to(validated.folder)
    return tmp_path


def shown(program):
    return sorted({tuple(rest) for p in PAGES for first, *rest in commands(p) if first == program})


@pytest.mark.parametrize("arguments", shown("make"), ids=" ".join)
def test_ci_runs_each_make_target(arguments):
    """A test cannot: `make test` would start itself."""
    assert re.search(rf"^make {' '.join(arguments)}( |$)", (ROOT / ".ci/run").read_text(), re.M)


@pytest.mark.parametrize("arguments", shown("python"), ids=lambda arguments: arguments[1])
def test_each_script_makes_its_files_or_prints_its_table(arguments, tmp_path, endpoint):
    for package in ("benchmarks", "judge_pipeline"):  # The scripts write into the example.
        shutil.copytree(ROOT / package, tmp_path / package)
    made = [tmp_path / "judge_pipeline/example" / name for name in MADE.get(arguments[1], [])]
    for file in made:
        file.unlink()
    words = [endpoint.url if word.startswith("http://") else word for word in arguments]
    words += SHORTENED.get(arguments[1], [])
    done = subprocess.run([sys.executable, *words], cwd=tmp_path, capture_output=True, text=True)
    # So few replicates may miss a target by chance. A miss is bold, and sets the status.
    assert done.returncode == ("**" in done.stdout), done.stderr
    assert made or "| coverage |" in done.stdout
    for file in made:
        ours, shipped = pd.read_csv(file), pd.read_csv(EXAMPLE / file.name)
        assert (len(ours), list(ours)) == (len(shipped), list(shipped))


@pytest.mark.parametrize("page", [*filter(commands, PAGES)], ids=lambda page: page.name)
def test_the_commands_of_a_page_succeed_in_order(page, desk):
    elsewhere = ("make", "python", *(RUN_BY_THE_CLUSTER_TEST if page == CLUSTER_PAGE else ()))
    for program, *arguments in commands(page):
        if program != "judge-pipeline":
            assert program in elsewhere, f"{page.name}: no test runs {program}"
        elif arguments[0] == "init":  # The study that the reader then writes is the simulated one.
            assert command("init", "started", *arguments[2:]).status == 0
            assert command("run", "started").says("judge-pipeline sheets")
        elif arguments[0] == "ui":
            assert arguments == ["ui", "headlines"]  # as below
        else:
            result = command(*arguments)
            assert result.status == 0, (arguments, result)


def serve_until_it_says(words, command, folder):
    """Waits for both the page and `words`, then stops the server and returns its status."""
    port, log = free_port(), folder / "server.log"

    def is_ready():
        assert server.poll() is None, log.read_text()
        return dagster_ui_answers(port) and words in log.read_text()

    with running([*command, "--port", str(port)], log, signal.SIGTERM, cwd=folder) as server:
        wait_for(is_ready, 180)
    return server.returncode


def test_ui_serves_and_stops_and_makes_no_call_on_a_stale_study(desk, validated, endpoint):
    validated.edit({"candidates.large.version": "2"})
    assert serve_until_it_says("300 calls are due", [*COMMAND, "ui", "headlines"], desk) == 0
    assert not endpoint.calls()


def test_dagster_dev_in_a_checkout_loads_the_example(tmp_path, monkeypatch):
    monkeypatch.delenv("DAGSTER_HOME", raising=False)
    for name in ("dagster.yaml", "workspace.yaml"):
        shutil.copy(ROOT / name, tmp_path)
    # In a shell's background job, Dagster would inherit an ignored SIGINT and not stop.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    dev = [sys.executable, "-m", "dagster", "dev"]
    assert serve_until_it_says("No round is open yet", dev, tmp_path) == 0


@pytest.mark.parametrize("code", [code for page in PAGES for code in blocks(page, "python")])
def test_the_python_examples_run(code, desk, capsys):
    exec(code, {})
    assert capsys.readouterr().out


def test_the_readmes_hosted_models_have_prices(validated):
    [models] = blocks(ROOT / "README.md", "yaml")
    assert validated.edit(yaml.safe_load(models)).do("plan").says("To come: 900 calls")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_link_leads_somewhere(page):
    targets = re.findall(r"\]\((?!https?:|#)([^)#]+)", page.read_text(encoding="utf-8"))
    assert [target for target in targets if not (page.parent / target).exists()] == []
