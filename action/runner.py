"""Talking to GitHub's runner: inputs, outputs, the log and the job summary."""

from __future__ import annotations

import os
import secrets

CANNOT_CHECK = 2
LONGEST_ANNOTATION = 4000


class CannotCheck(Exception):
    """Why there is no verdict."""


def given(name: str) -> str:
    """An input of the Action."""
    return os.environ.get("INPUT_" + name.upper().replace("-", "_"), "").strip()


def chosen(name: str, *allowed: str) -> str:
    """An input that must be one of a few words, the first of which is its default."""
    word = given(name).lower() or allowed[0]
    if word not in allowed:
        raise CannotCheck(f"the input `{name}` must be {' or '.join(sorted(allowed))}, not `{word}`")
    return word


def options(**values: str) -> list[str]:
    """Inputs as the program's options, each in one argument, so that no value is read as another option."""
    return [f"--{name.replace('_', '-')}={value}" for name, value in values.items() if value]


def annotate(level: str, message: str) -> None:
    escaped = message[:LONGEST_ANNOTATION].replace("%", "%25").replace("\r", "%0D").replace("\n", "%0A")
    print(f"::{level} title=evcompat::{escaped}")


def log(text: str) -> None:
    """Print text in which the runner must not look for commands."""
    token = secrets.token_hex(16)
    print(f"::stop-commands::{token}\n{text.rstrip()}\n::{token}::")


def output(name: str, value: str) -> None:
    delimiter = secrets.token_hex(16)
    append("GITHUB_OUTPUT", f"{name}<<{delimiter}\n{value}\n{delimiter}\n")


def summarise(markdown: str) -> None:
    append("GITHUB_STEP_SUMMARY", markdown)


def append(variable: str, text: str) -> None:
    with open(os.environ[variable], "a", encoding="utf-8", newline="\n") as file:
        file.write(text)
