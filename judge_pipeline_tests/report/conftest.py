import pytest

from judge_pipeline.report.page import render
from judge_pipeline_tests.report import studies


@pytest.fixture(scope="session")
def eventful(tmp_path_factory, running_endpoint):
    """A study with something in every section. Only to be read."""
    return studies.eventful(tmp_path_factory.mktemp("eventful"), running_endpoint)


@pytest.fixture(scope="session")
def report(eventful):
    return render(studies.database(eventful))
