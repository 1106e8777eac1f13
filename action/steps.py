"""The entry point of each step in action.yml."""

from __future__ import annotations

import sys

import check
import program
import runner

STEPS = {"locate": program.locate, "build": program.build, "check": check.run}

if __name__ == "__main__":
    try:
        sys.exit(STEPS[sys.argv[1]]())
    except (runner.CannotCheck, OSError) as failure:
        runner.annotate("error", str(failure))
        sys.exit(runner.CANNOT_CHECK)
