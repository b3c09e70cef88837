"""Runs the commands and the code that the README and the docs show. The queries have their own."""

import re
import shlex
import shutil
import socket
import subprocess
import sys
import time
from contextlib import suppress
from urllib.request import urlopen

import pytest
import yaml

from judge_pipeline_tests import editors
from judge_pipeline_tests.harness import COMMAND, ROOT, command

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
RUN_BY_THE_CLUSTER_TEST = ROOT / "docs/cluster.md"


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(encoding="utf-8"), re.M | re.S)


def commands(page):
    lines = "".join(blocks(page, "(?:sh|bash|console)")).replace("\\\n", " ").splitlines()
    split = [shlex.split(line.removeprefix(".venv/bin/"), comments=True) for line in lines]
    return [] if page == RUN_BY_THE_CLUSTER_TEST else list(filter(None, split))


@pytest.fixture
def desk(validated, tmp_path, monkeypatch):
    """The files that the docs suppose a reader to have."""
    monkeypatch.chdir(tmp_path)
    shutil.copy(validated.folder / "archive.csv", "archive.csv")
    editors.write_drafts(tmp_path / "drafts.csv", range(5000, 5020))
    (tmp_path / "headlines").symlink_to(validated.folder)
    return tmp_path


@pytest.mark.parametrize("page", [*filter(commands, PAGES)], ids=lambda page: page.name)
def test_the_commands_of_a_page_succeed_in_order(page, desk):
    for program, *arguments in commands(page):
        if program == "make":  # .ci/run runs the targets themselves.
            subprocess.run(["make", "--dry-run", *arguments], cwd=ROOT, check=True)
        elif program == "python":  # The benchmarks take minutes.
            subprocess.run([sys.executable, *arguments[:2], "--help"], cwd=ROOT, check=True)
        elif program != "judge-pipeline":
            pytest.fail(f"{page.name}: no test runs {program}")
        elif arguments[0] == "init":  # The study that the reader then writes is the simulated one.
            assert command("init", "started", *arguments[2:]).status == 0
            assert command("run", "started").says("judge-pipeline sheets")
        elif arguments[0] == "ui":
            assert arguments == ["ui", "headlines"]  # as below
        else:
            result = command(*arguments)
            assert result.status == 0, (arguments, result)


def test_ui_serves_and_stops_and_makes_no_call_on_a_stale_study(desk, validated, endpoint):
    validated.edit({"candidates.large.version": "2"})
    with socket.create_server(("127.0.0.1", 0)) as free:
        port = str(free.getsockname()[1])
    log = desk / "ui.log"
    with (
        log.open("w") as output,
        subprocess.Popen(
            [*COMMAND, "ui", "headlines", "--port", port], stdout=output, stderr=output
        ) as ui,
    ):
        try:
            deadline, page = time.monotonic() + 180, None
            while not (page and "300 calls are due" in log.read_text()):
                assert time.monotonic() < deadline, log.read_text()
                assert ui.poll() is None, log.read_text()
                time.sleep(0.5)
                with suppress(OSError), urlopen(f"http://127.0.0.1:{port}/server_info") as reply:
                    page = reply.read()
        finally:
            ui.terminate()
    assert ui.returncode == 0
    assert not endpoint.calls()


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
