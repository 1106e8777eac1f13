"""Runs the cases through the real serializers, and renews recordings/. Usage: record.py [SUITE...]

README.md lists what must be installed.
"""

from __future__ import annotations

import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import zlib
from collections.abc import Callable
from pathlib import Path
from string import Template
from typing import Any

import tomllib

HERE = Path(__file__).resolve().parent
SIDES = ("old", "new")
CHOICE = re.compile("«(.*?)→(.*?)»", re.DOTALL)
QUIET = {
    "DOTNET_CLI_TELEMETRY_OPTOUT": "1",
    "DOTNET_CLI_WORKLOAD_UPDATE_NOTIFY_DISABLE": "1",
    "DOTNET_NOLOGO": "1",
    "GOTOOLCHAIN": "local",
    "GOPROXY": "off",
}


def run(folder: Path, command: list[str], lines: list[str] | None = None) -> list[str]:
    text = "".join(f"{line}\n" for line in lines or [])
    done = subprocess.run(command, cwd=folder, input=text, stdout=subprocess.PIPE, text=True, env=os.environ | QUIET)
    if done.returncode != 0:
        sys.exit(f"{done.stdout}{command[0]} failed")
    return done.stdout.splitlines()


def files(folder: Path, pattern: str) -> list[str]:
    return [str(path) for path in folder.rglob(pattern)]


def csharp(folder: Path, units: list[str]) -> list[str]:
    run(folder, ["dotnet", "build", "--disable-build-servers", "--verbosity=quiet", "--output=built"])
    return ["dotnet", "built/runner.dll"]


def java(folder: Path, units: list[str]) -> list[str]:
    run(folder, ["javac", "-nowarn", "-d", "built", *files(folder, "*.java")])
    return ["java", "-cp", os.pathsep.join(["built", os.environ["CLASSPATH"]]), "Runner"]


def kotlin(folder: Path, units: list[str]) -> list[str]:
    plugin = Path(os.environ["KOTLIN_HOME"]) / "lib" / "kotlinx-serialization-compiler-plugin.jar"
    jars, built = os.environ["CLASSPATH"], str(folder / "built")
    run(folder, ["kotlinc", "-nowarn", f"-Xplugin={plugin}", "-cp", jars, "-d", built, str(folder)])
    return ["kotlin", "-cp", os.pathsep.join([built, jars]), "RunnerKt"]


def go(folder: Path, units: list[str]) -> list[str]:
    imports = "".join(f'import "runner/{unit}"\n' for unit in units)
    table = "".join(f'"{unit}": {{{unit}.Write, {unit}.Read}},\n' for unit in units)
    (folder / "units.go").write_text(f"package main\n{imports}var units = map[string]unit{{\n{table}}}\n")
    run(folder, ["go", "build", "-o", "runner"])
    return ["./runner"]


def typescript(folder: Path, units: list[str]) -> list[str]:
    run(folder, ["npm", "install", "--silent"])
    run(folder, ["npx", "tsc"])
    return ["node", "runner.js"]


def python(folder: Path, units: list[str]) -> list[str]:
    run(folder, [sys.executable, "-m", "venv", "env"])
    run(folder, ["env/bin/pip", "install", "--quiet", "--disable-pip-version-check", "-r", "requirements.txt"])
    return ["env/bin/python", "runner.py"]


def rust(folder: Path, units: list[str]) -> list[str]:
    modules = "".join(f'#[path = "{unit}/sample.rs"] mod {unit};\n' for unit in units)
    table = "".join(f'("{unit}", {unit}::write, {unit}::read),\n' for unit in units)
    (folder / "units.rs").write_text(f"{modules}const UNITS: &[Unit] = &[\n{table}];\n")
    (folder / "manifest.toml").rename(folder / "Cargo.toml")
    run(folder, ["cargo", "build", "--quiet", "--target-dir=built"])
    return ["built/debug/runner"]


# Each compiles its program with the units, and gives the command that runs it.
BUILDERS: dict[str, Callable[[Path, list[str]], list[str]]] = {
    build.__name__: build for build in (csharp, java, kotlin, go, typescript, python, rust)
}


def sources(suite: dict[str, Any], case: dict[str, Any], units: list[str]) -> dict[str, str]:
    """The text of each unit. A case without a choice has only the first."""
    text = Template(suite["template"]).safe_substitute(suite.get("defaults", {}) | case)
    units = units if CHOICE.search(text) else units[:1]
    return {unit: CHOICE.sub(rf"\{side + 1}", text).replace("$unit", unit) for side, unit in enumerate(units)}


def record(name: str, folder: Path) -> None:
    suite = tomllib.loads((HERE / f"{name}.toml").read_text())
    cases = [
        (case["name"], sources(suite, case, [f"{side}{zlib.adler32(case['name'].encode())}" for side in SIDES]))
        for case in suite["case"]
    ]
    texts = {unit: text for _, sides in cases for unit, text in sides.items()}
    shutil.copytree(HERE / "programs" / suite["program"], folder, dirs_exist_ok=True)
    for unit, text in texts.items():
        (folder / unit).mkdir()
        (folder / unit / suite["file"]).write_text(text)
    command = BUILDERS[suite["program"]](folder, list(texts))

    written = {unit: line.split("\t") for unit, line in zip(texts, run(folder, command, list(texts)))}
    # Each side's decoder gets what the other side wrote.
    other = {unit: list(sides)[1 - at] for _, sides in cases if len(sides) == 2 for at, unit in enumerate(sides)}
    questions = [f"{unit}\t{event}" for unit, writer in other.items() for event in written[unit] + written[writer]]
    answers = dict(zip(questions, run(folder, command, questions)))

    def refusals(unit: str, writer: str) -> list[str]:
        return sorted({answers[f"{unit}\t{event}"] for event in written[writer]} - {"ok"})

    lines = []
    for case, sides in cases:
        entry: dict[str, Any] = {"case": case}
        for side, (unit, text) in zip(SIDES, sides.items()):
            entry[side] = {"checksum": zlib.adler32(text.encode()), "writes": written[unit]}
            if unit in other:
                if refusals(unit, unit):
                    sys.exit(f"{case}: the {side} decoder refuses its own events, which says nothing of the change")
                entry[side]["refuses"] = refusals(unit, other[unit])
        lines.append(json.dumps(entry, ensure_ascii=False) + "\n")
    (HERE / "recordings" / f"{name}.jsonl").write_text("".join(lines))


def main() -> None:
    for name in sys.argv[1:] or sorted(path.stem for path in HERE.glob("*.toml")):
        print(name, flush=True)
        with tempfile.TemporaryDirectory() as folder:
            record(name, Path(folder))


if __name__ == "__main__":
    main()
