"""Runs the steps of action.yml as GitHub's runner would. It knows only the expressions that the file uses."""

from __future__ import annotations

import re
import shutil
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path

import yaml

ACTION = Path(__file__).resolve().parents[2]


@dataclass
class Result:
    code: int
    log: str
    summary: str
    outputs: dict[str, str]

    def commands(self) -> list[str]:
        """The lines that the runner would obey."""
        obeyed = re.sub(r"(?s)::stop-commands::(\w+)\n.*?\n::\1::\n", "", self.log)
        return [line for line in obeyed.splitlines() if line.lstrip().startswith("::") or "##[" in line]


def run(inputs: dict[str, str], github: dict[str, str], environment: dict[str, str], cache: Path) -> Result:
    action = yaml.safe_load((ACTION / "action.yml").read_text())
    context = {f"github.{name}": value for name, value in github.items()}

    def expand(text: str) -> str:
        return re.sub(r"\$\{\{ (\S+) }}", lambda found: context.get(found[1], ""), text)

    def holds(comparison: str) -> bool:
        name, operator, value = comparison.split()
        return (context.get(name, "") == value.strip("'")) == (operator == "==")

    assert inputs.keys() <= action["inputs"].keys()
    for name, declared in action["inputs"].items():
        context[f"inputs.{name}"] = inputs.get(name, expand(declared["default"]))

    files = Path(tempfile.mkdtemp(dir=environment["RUNNER_TEMP"]))
    output, summary = files / "output", files / "summary"
    summary.touch()
    environment |= {
        "GITHUB_OUTPUT": str(output),
        "GITHUB_STEP_SUMMARY": str(summary),
    }
    code, log = 0, ""
    for step in action["runs"]["steps"]:
        if code != 0 or ("if" in step and not all(map(holds, step["if"].split(" && ")))):
            continue
        own = f"steps.{step.get('id')}"
        if "uses" in step:
            path, stored = Path(expand(step["with"]["path"])), cache / expand(step["with"]["key"])
            if step["uses"].startswith("actions/cache/save@"):
                shutil.copy(path, stored)
            elif stored.exists():
                path.parent.mkdir(parents=True)
                shutil.copy(stored, path)
                context[f"{own}.outputs.cache-hit"] = "true"
            continue
        assert "${{" not in step["run"]
        output.write_text("")
        done = subprocess.run(
            [step["shell"], "-eo", "pipefail", "-c", step["run"]],
            cwd=environment["GITHUB_WORKSPACE"],
            env=environment | {name: expand(value) for name, value in step.get("env", {}).items()},
            capture_output=True,
            text=True,
        )
        code, log = done.returncode, log + done.stdout + done.stderr
        context[f"{own}.outcome"] = "failure" if code else "success"
        for name, _, value in re.findall(r"(?s)([\w-]+)<<(\w+)\n(.*?)\n\2\n", output.read_text()):
            context[f"{own}.outputs.{name}"] = value
    outputs = {name: expand(declared["value"]) for name, declared in action["outputs"].items()}
    return Result(code, log, summary.read_text(), outputs)
