"""Imports flow one way, and each heavy library stays in its own corner."""

import ast
import subprocess
import sys

import pytest

from judge_pipeline_tests.harness import ROOT

LAYERS = [
    *("errors", "decoding", "stats", "study", "tables", "inputs", "sheets", "storage"),
    *("sampling", "gold", "judging", "analysis", "decision", "pipeline", "labelling", "production"),
    *("warehouse", "report", "validation", "operation", "orchestration", "cli", "__"),
]


def imports():
    for path in (ROOT / "judge_pipeline").rglob("*.py"):
        module = ".".join(path.relative_to(ROOT).with_suffix("").parts)
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import | ast.ImportFrom):
                parent = f"{node.module}." if isinstance(node, ast.ImportFrom) else ""
                yield from ((module, parent + name.name) for name in node.names)


def layer(module):
    name = module.removeprefix("judge_pipeline.")
    return max(number for number, start in enumerate(LAYERS) if name.startswith(start))


def test_no_module_imports_from_a_later_layer():
    own = [pair for pair in imports() if pair[1].startswith("judge_pipeline.")]
    assert [(user, used) for user, used in own if layer(used) > layer(user)] == []


@pytest.mark.parametrize(
    "library, package",
    [("dagster", "orchestration"), ("litellm", "judging"), ("aiohttp", "judging")],
)
def test_a_library_is_used_by_one_package(library, package):
    assert {user.split(".")[1] for user, used in imports() if used.startswith(library)} == {package}


@pytest.mark.parametrize(
    "module, slow",
    [("cli", {"pandas", "pydantic"}), ("cli.validation", {"dagster", "litellm", "sklearn"})],
)
def test_a_command_does_not_load_what_it_may_not_need(module, slow):
    program = f"import sys, judge_pipeline.{module}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], text=True, cwd=ROOT)
    assert not slow & set(loaded.split())
