"""A short run of every calibration case. It finds a broken method; the full run, a drifting one."""

import pytest

from benchmarks.calibration.harness import Case, all_cases, markdown, run

REPLICATES = 40


@pytest.mark.parametrize("case", all_cases(), ids=lambda case: f"{case.method}: {case.world}")
def test_each_method_keeps_its_error_rate(case):
    results = run(case, rows=100, replicates=REPLICATES)
    assert results
    assert [r[1:] for r in results if not r.meets_target(standard_errors=3)] == []


def test_an_interval_that_covers_too_seldom_is_caught_and_marked():
    case = Case("Narrow", "any", lambda rng, rows: {"coverage": rng.random() < 0.7})
    (result,) = run(case, rows=100, replicates=REPLICATES)
    assert not result.meets_target(standard_errors=3)
    assert f"| Narrow | any | coverage | **{result.rate:.1%}** |" in markdown([result])
