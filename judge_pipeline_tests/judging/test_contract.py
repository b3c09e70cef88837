"""What holds whichever transport carries the call."""

import asyncio
import gc
import traceback
import warnings

import pandas as pd
import pytest

from judge_pipeline.errors import BadInputError, IncompleteError
from judge_pipeline_tests.judging.asking import MARKER, questions
from judge_pipeline_tests.judging.provider import TEXT, Answer, chat, fault


def test_the_request_holds_the_schema_the_temperature_and_the_params(ask, provider):
    row = ask.one(params={"seed": 7, "extra_body": {"top_k": 3}, "extra_headers": {"X-Team": "a"}})
    (sent,) = provider.sent
    answer = sent.body["response_format"]["json_schema"]["schema"]["properties"]["clarity"]
    assert list(answer["properties"]) == ["rationale", "label"]
    assert answer["properties"]["label"]["enum"] == ["fail", "pass"]
    assert [sent.body[key] for key in ("model", "temperature", "seed", "top_k")] == [
        "judge",
        0,
        7,
        3,
    ]
    assert sent.headers["x-team"] == "a"
    assert "cache_control" not in str(sent.body)
    assert (row["status"], row["label"]) == ("ok", "pass")


def test_a_null_temperature_is_not_sent(ask, provider):
    ask(temperature=None)
    assert "temperature" not in provider.sent[0].body


def test_three_runs_are_three_calls_and_asking_again_is_free(ask, provider):
    pd.testing.assert_frame_equal(ask(runs=3), ask(runs=3))
    assert len(provider.sent) == 3


def test_a_dated_name_in_the_reply_is_kept_and_priced_as_configured(ask):
    assert ask.one()["served_by"] == "judge-2027-01-01"
    assert ask.costs() == [pytest.approx(0.14)]


def test_cached_and_reasoning_tokens_are_in_the_cost(ask, provider):
    details = {
        "prompt_tokens_details": {"cached_tokens": 60},
        "completion_tokens_details": {"reasoning_tokens": 30},
    }
    provider.will(
        chat(usage={"prompt_tokens": 100, "completion_tokens": 50, "total_tokens": 150, **details})
    )
    ask(price={"input": 1000, "output": 2000, "cached_input": 100})
    assert ask.costs() == [pytest.approx(0.04 + 0.006 + 0.1)]


def test_without_usage_the_cost_is_unknown(ask, provider):
    provider.will(chat(usage=None))
    row = ask.one()
    assert row["status"] == "ok" and pd.isna(row["input_tokens"])
    assert ask.costs() == [None]


def test_with_no_known_price_nothing_is_called_but_zero_is_a_price(ask, provider):
    with pytest.raises(BadInputError, match="no price is known"):
        ask(price=None)
    assert not provider.sent
    ask(price={"input": 0, "output": 0}, limit=0)
    assert ask.costs() == [0]


BAD_REPLIES = {
    "criterion missing": (chat('{"other": {"label": "pass"}}'), "invalid"),
    "off the scale": (chat(TEXT.replace("pass", "great")), "invalid"),
    "no choices": (chat(choices=[]), "invalid"),
    "null content": (chat(None), "invalid"),
    "refusal": (chat(None, refusal="I cannot."), "refused"),
    "filtered reply": (chat("", finish="content_filter"), "refused"),
    "filtered draft": (Answer({"error": {"code": "content_filter"}}, 400), "refused"),
    "cut short": (chat(TEXT[:30], finish="length"), "truncated"),
}


@pytest.mark.parametrize(("reply", "status"), BAD_REPLIES.values(), ids=BAD_REPLIES)
def test_a_bad_reply_is_asked_for_again_and_then_keeps_its_own_status(ask, provider, reply, status):
    provider.will(reply)
    row = ask.one()
    assert (row["status"], row["attempts"], len(provider.sent)) == (status, 4, 4)
    assert pd.isna(row["label"])


@pytest.mark.parametrize(
    ("params", "written", "temperature", "attempts"),
    [
        ({"max_tokens": 20}, 20, 0, 1),
        ({"max_tokens": 20}, 20, 0.7, 4),
        ({"max_tokens": 20}, 20, None, 4),
        ({"max_tokens": 8000}, 4096, 0, 4),
        ({}, 4096, 0, 1),
    ],
)
def test_a_reply_that_would_overrun_its_limit_again_is_paid_for_once(
    ask, provider, params, written, temperature, attempts
):
    usage = {"prompt_tokens": 100, "completion_tokens": written}
    provider.will(chat(TEXT[:30], finish="length", usage=usage))
    for _ in range(2):
        row = ask.one(params=params, temperature=temperature)
        assert (row["status"], len(provider.sent)) == ("truncated", attempts)


def test_a_reply_cut_short_is_paid_for_too(ask, provider):
    provider.will(chat(TEXT[:30], finish="length"), chat())
    row = ask.one()
    assert (row["label"], row["input_tokens"], row["output_tokens"]) == ("pass", 200, 40)


def test_half_a_surrogate_pair_is_stored_as_a_question_mark(ask, provider):
    provider.will(chat(TEXT.replace("offers.", "offers \ud83d")))
    assert ask.one()["rationale"] == "It says what it offers ?"


PASSING = {
    "429": fault(429),
    "500": fault(500),
    "529": fault(529),
    "dropped": Answer(status=0),
    "a page": Answer("<html>Sign in</html>"),
    "an error with 200": fault(200),
    "not a completion": chat(choices="none"),
}


@pytest.mark.parametrize("answer", PASSING.values(), ids=PASSING)
def test_a_fault_that_may_pass_is_retried_and_costs_nothing(ask, provider, answer):
    provider.will(answer, answer, chat())
    assert ask.one()["label"] == "pass"
    assert (len(provider.sent), len(ask.costs())) == (3, 1)


@pytest.mark.parametrize(
    ("answer", "attempts"), [(fault(429), 10), (fault(503), 10), (Answer(status=0), 6)]
)
def test_there_is_one_bounded_retry_layer(ask, provider, answer, attempts):
    provider.will(answer)
    with pytest.raises(IncompleteError, match=f"Gave up at attempt {attempts}"):
        ask(drafts=20)
    assert len(provider.sent) == attempts


@pytest.mark.parametrize(
    "answer", [fault(429, retry_after="0.15"), Answer({"error": {"retryDelay": "0.15s"}}, 429)]
)
def test_the_wait_that_the_provider_asks_for_is_kept(ask, provider, answer):
    provider.will(answer, chat())
    ask()
    assert provider.sent[1].at - provider.sent[0].at >= 0.15


def test_an_hour_is_not_waited_for(ask, provider):
    provider.will(fault(429, retry_after="3600"))
    with pytest.raises(IncompleteError, match="attempt 1, asked to wait 3,600 s"):
        ask()


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (fault(401), "JUDGE_KEY"),
        (fault(403), "JUDGE_KEY"),
        (fault(400, "API key not valid."), "JUDGE_KEY"),
        (fault(404, "No such model."), "Check its model"),
        (fault(400, "Unsupported value: temperature."), "prompt.temperature to null"),
        (fault(400, "response_format is not supported."), "must take a JSON schema"),
        (fault(429, "insufficient_quota"), "credit"),
        (Answer("", 307, (("Location", "/elsewhere"),)), "Redirects are not followed"),
    ],
)
def test_a_lasting_fault_is_named_on_the_first_call(ask, provider, monkeypatch, answer, words):
    monkeypatch.setenv("JUDGE_KEY", MARKER)
    provider.will(answer)
    with pytest.raises(IncompleteError, match=words):
        ask(drafts=20, api_key_env="JUDGE_KEY")
    assert len(provider.sent) == 1


def test_an_unset_key_variable_is_named_before_any_call(ask, provider):
    with pytest.raises(BadInputError, match="UNSET_JUDGE_KEY"):
        ask(api_key_env="UNSET_JUDGE_KEY")
    assert not provider.sent


def test_the_candidates_timeout_governs(ask, provider):
    ask(version="warm")
    provider.will(Answer(chat(), seconds=2))
    with pytest.raises(IncompleteError, match=r"0\.1 s, its `timeout`\s+Gave up at attempt 4"):
        ask(timeout=0.1)


def test_an_echoed_key_is_in_no_error_or_its_causes(ask, provider, monkeypatch):
    monkeypatch.setenv("JUDGE", MARKER)
    provider.will(Answer(MARKER + " " + MARKER.replace("/", "\\/"), 401))
    with pytest.raises(IncompleteError, match=r"\[key\] \[key\]") as caught:
        ask(api_key_env="JUDGE")
    assert provider.sent[0].headers["authorization"] == f"Bearer {MARKER}"
    assert caught.value.__context__ is None
    assert "7f3a9c" not in "".join(traceback.format_exception(caught.value))


def test_an_ordinary_word_that_is_also_a_password_stays_in_a_reply(ask, monkeypatch):
    monkeypatch.setenv("DATABASE_PASSWORD", "rationale")
    assert ask.one()["rationale"] == "It says what it offers."


def test_spending_stops_short_of_the_limit_and_resumes_when_it_is_raised(ask, provider):
    provider.will(chat(usage={"prompt_tokens": 1000, "completion_tokens": 500}))
    with pytest.raises(IncompleteError, match=r"\$10\.00 of \$11\.00 is spent"):
        ask(drafts=12, limit=11)
    assert len(provider.sent) == 5
    assert len(ask(drafts=12)) == len(provider.sent) == 12


def test_replies_without_usage_still_use_up_the_budget(ask, provider):
    provider.will(chat(usage=None))
    with pytest.raises(IncompleteError, match="Stopped by the budget"):
        ask(drafts=50, limit=1)
    assert 0 < len(provider.sent) < 10


def test_money_held_for_calls_in_flight_delays_others_but_does_not_stop_them(ask, provider):
    provider.will(chat(usage={"prompt_tokens": 1000, "completion_tokens": 500}), chat())
    assert len(ask(drafts=9, limit=6)) == 9


def test_two_askers_at_once_pay_once(ask, provider):
    async def both():
        return await asyncio.gather(*(ask.judge().answer(questions(5)) for _ in range(2)))

    pd.testing.assert_frame_equal(*asyncio.run(both()))
    assert len(provider.sent) == 5


def test_one_judge_serves_several_event_loops_quietly_and_leaves_nothing_open(ask, capfd, caplog):
    judge = ask.judge()
    gc.collect()
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        for drafts in (5, 10, 15):
            assert len(asyncio.run(judge.answer(questions(drafts)))) == drafts
        gc.collect()
    assert [str(warning.message) for warning in caught] == []
    assert (capfd.readouterr(), caplog.text) == (("", ""), "")
