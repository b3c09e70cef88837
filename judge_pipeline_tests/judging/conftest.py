import socket

import pytest

from judge_pipeline.judging import retries
from judge_pipeline_tests.judging.asking import Asker
from judge_pipeline_tests.judging.provider import chat, providing


@pytest.fixture(scope="session")
def running_provider():
    with providing() as provider:
        yield provider


@pytest.fixture
def provider(running_provider, monkeypatch):
    """A scripted endpoint. The test fails if anything else is looked up or connected to."""
    strays, own = [], running_provider.server_address

    def only_own(function, address_of):
        def guarded(*arguments, **options):
            if address_of(arguments) != own:
                strays.append(address_of(arguments))
                raise OSError("not the endpoint")
            return function(*arguments, **options)

        return guarded

    monkeypatch.setattr(socket.socket, "connect", only_own(socket.socket.connect, lambda a: a[1]))
    monkeypatch.setattr(socket, "getaddrinfo", only_own(socket.getaddrinfo, lambda a: a[:2]))
    monkeypatch.setattr(retries, "FIRST_WAIT_SECONDS", 0.001)
    monkeypatch.setattr(retries, "LONGEST_BACK_OFF_SECONDS", 0.005)
    monkeypatch.setenv("OLLAMA_API_BASE", f"{running_provider.url}/default")
    monkeypatch.setenv("AWS_EC2_METADATA_DISABLED", "true")
    monkeypatch.setenv("AWS_REGION", "us-east-1")
    running_provider.will(chat())
    yield running_provider
    assert not strays


@pytest.fixture
def asker(provider, tmp_path):
    return lambda model: Asker(tmp_path, model, provider.url)


@pytest.fixture(params=["openai/judge", "hosted_vllm/judge"], ids=["direct", "litellm"])
def ask(request, asker):
    return asker(request.param)
