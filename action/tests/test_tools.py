"""A runner whose Python or git is missing or too old is told so."""

from __future__ import annotations

import sys

import pytest
from conftest import Shop


def age_python(shop: Shop) -> None:
    (shop.scratch / "sitecustomize.py").write_text("import sys\nsys.version_info = (3, 8, 10)\n")
    shop.stand_in("python3", f"export PYTHONPATH={shop.scratch}")


def test_an_old_python_is_an_error(broken: Shop) -> None:
    age_python(broken)
    result = broken.pull_request()
    [annotation] = result.commands()
    assert result.code == 2 and "needs Python 3.9 or later" in annotation


def test_a_recent_python_beside_an_old_one_is_used(broken: Shop) -> None:
    age_python(broken)
    (broken.tools / "python").symlink_to(sys.executable)
    assert broken.pull_request().code == 1


@pytest.mark.parametrize("tool", ["python3", "git"])
def test_a_missing_tool_is_named(broken: Shop, tool: str) -> None:
    (broken.tools / tool).unlink()
    result = broken.pull_request()
    assert result.code == 2 and "or later on PATH" in result.commands()[0]


def test_an_old_git_is_named_when_it_fails(broken: Shop) -> None:
    broken.stand_in(
        "git", 'case "$*" in --version) echo git version 2.25.1; exit ;; *--end-of-options*) exit 1 ;; esac'
    )
    result = broken.pull_request()
    assert result.code == 2 and "needs git 2.32 or later, and this is git 2.25.1" in result.summary


@pytest.mark.parametrize(("version", "warned"), [("2.31.1", True), ("2.32.0.windows.1", False), ("3.0.0", False)])
def test_an_old_git_that_does_the_work_is_a_warning(broken: Shop, version: str, warned: bool) -> None:
    broken.stand_in("git", f'[ "$1" != --version ] || {{ echo git version {version}; exit; }}')
    result = broken.pull_request()
    assert (result.code, "::warning title=evcompat::the Action needs git" in result.log) == (1, warned)
