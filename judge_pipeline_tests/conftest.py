import shutil

import pytest

from judge_pipeline_tests.harness import Project, serving


@pytest.fixture(scope="session")
def running_endpoint(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("endpoint")) as endpoint:
        yield endpoint


@pytest.fixture
def endpoint(running_endpoint):
    running_endpoint.drain()
    return running_endpoint


@pytest.fixture(scope="session")
def validated_once(tmp_path_factory, running_endpoint):
    """A small synthetic study that has been run. Only to be read."""
    project = Project.synthetic(tmp_path_factory.mktemp("validated"), running_endpoint)
    project.run("--round", "2027-Q1")
    return project


@pytest.fixture
def validated(validated_once, tmp_path, endpoint):
    """A copy of it, to be changed."""
    return Project(shutil.copytree(validated_once.folder, tmp_path / "study"))
