import pytest

from ebmt.claims import Le, Result, Span
from ebmt.report import Table, check, verify
from ebmt.report.tables import number


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (0.123456, "0.123"),
        (1e-5, "1e-5"),
        ("1.2345e-12597", "1.23e-12597"),
        (10000, "10000"),
        (1e7, "1e7"),
        (1 - 1e-9, "1 - 1e-9"),
        (0, "0"),
        (float("inf"), "inf"),
    ],
)
def test_number(value, text):
    assert number(value) == text


@pytest.mark.parametrize("others", [0, 12], ids=["short", "folded"])
def test_text_stays_text(others):
    result = Result("X", "a test")
    for i in range(others):
        result.claim(f"claim {i}", x=Span(0, 1))(lambda x: Le(x, 2))
    result.claim("<b>x</b> & 2", x=Span(0, 1))(lambda x: Le(x, 2))
    for html in (check(result)._repr_html_(), Table(["<b>"], [["<b>x</b> & 2"]])._repr_html_()):
        assert "<b>" not in html
        assert "&lt;b&gt;x&lt;/b&gt; &amp; 2" in html


def test_verify_raises_on_a_false_or_empty_result():
    result = Result("X", "a test")
    with pytest.raises(AssertionError, match="did not end as expected"):
        verify(result)
    result.claim("x ≤ 1", x=Span(0, 2))(lambda x: Le(x, 1))
    with pytest.raises(AssertionError, match="FAILS"):
        verify(result)
