import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from judge_pipeline.inputs.numbers import read_numbers


def read(*cells, whole=False, decimal=None, notation="written"):
    return read_numbers(cells, whole=whole, decimal=decimal, notation=notation)


@settings(derandomize=True)
@given(st.integers(0, 10**12), st.sampled_from([",", ".", " ", "\u202f", "'", ""]))
def test_a_count_is_read_under_any_thousands_separator(count, separator):
    assert read(f"{count:,}".replace(",", separator), whole=True) == [count]


@settings(derandomize=True)
@given(st.integers(0, 10**11), st.sampled_from([",.", ".,", " ,"]))
def test_an_amount_with_cents_is_read_in_any_notation(cents, marks):
    written = f"{cents / 100:,.2f}".translate(str.maketrans(",.", marks))
    assert read(written) == [cents / 100]


def test_the_rest_of_the_column_or_the_option_settles_a_doubtful_cell():
    assert read("1,234", "0,5") == [1.234, 0.5]
    assert read("1,234", "0.5") == [1234, 0.5]
    assert read("1,234", decimal=",") == [1.234]
    assert read("1.234") == [1.234]


def test_a_doubtful_cell_is_refused_where_nothing_settles_it():
    assert "could be 1.234 or 1234" in read("1,234")[0]
    assert "could be" in read("1.234", "0,5", "0.5")[0]


def test_a_stray_decimal_point_does_not_shrink_the_other_counts():
    assert read("12.000", "41.0", "1.019", whole=True)[2] == "is not a whole number"


@pytest.mark.parametrize("cell", ["2.000E+03", "2,000E+03", "2.00e3", "2E3"])
def test_a_number_with_an_exponent_has_no_thousands_separator(cell):
    assert read(cell, whole=True) == read(cell) == [2000]


@pytest.mark.parametrize("cell", ["NaN", "inf", "1,2,3", "5%", "-1", "1e999", ".", "12 3"])
def test_what_is_no_amount_is_refused(cell):
    assert isinstance(read(cell)[0], str)
