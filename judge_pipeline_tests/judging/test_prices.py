import pytest

from judge_pipeline.judging.prices import dollars, price_of
from judge_pipeline.study.candidates import Candidate, Price


@pytest.mark.parametrize(
    ("model", "rates"),
    [  # the providers' published prices
        ("openai/gpt-4o-mini-2024-07-18", (0.15, 0.6, 0.075)),
        ("anthropic/claude-haiku-4-5-20251001", (1, 5, 0.1)),
    ],
)
def test_a_hosted_model_takes_the_bundled_price(model, rates):
    price = price_of(Candidate(model=model))
    assert (price.input, price.output, price.cached_input) == pytest.approx(rates)


@pytest.mark.parametrize("model", ["openai/made-up", "hosted_vllm/gpt-4o-mini", "made-up"])
def test_no_price_is_guessed_or_borrowed_from_another_provider(model):
    assert price_of(Candidate(model=model)) is None


def test_a_price_by_the_request_needs_no_usage_and_counts_each_attempt():
    assert dollars(Price(request=0.5), None, None, attempts=3) == 1.5
    assert dollars(Price(request=0.5, input=1, output=1), None, None) is None


def test_cached_tokens_cost_the_full_rate_unless_theirs_is_given():
    assert dollars(Price(input=2, output=8), 1_000_000, 0, cached_tokens=500_000) == 2
