"""SPDX expressions are read as cargo means them."""

import pytest
from licences import is_allowed


@pytest.mark.parametrize(
    ("expression", "verdict"),
    [
        ("MIT", True),
        ("GPL-3.0-only OR MIT", True),
        ("Unlicense/MIT", True),
        ("(GPL-3.0-only OR MIT) AND Zlib", True),
        ("GPL-3.0-only AND Zlib OR MIT", True),
        ("GPL-3.0-only AND (Zlib OR MIT)", False),
        ("MIT AND (Zlib AND (GPL-3.0-only OR MIT-0))", False),
        ("MIT WITH Unknown-exception", False),
        ("", False),
    ],
)
def test_an_expression_needs_one_choice_that_is_allowed_whole(expression: str, verdict: bool) -> None:
    assert is_allowed(expression, ["MIT", "Zlib"]) is verdict
