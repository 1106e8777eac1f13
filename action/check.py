"""Running evcompat, and handing its verdict to the log, the summary, the outputs and the pull request."""

from __future__ import annotations

import json
import os
import re
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import base
import comment
import home
import peers
import runner
from clone import Clone

HELP_PAGE = "docs/red-pull-request.md"
IN_PART = """## ❌ Event contracts could not be checked in full

A contract cannot be read, so the check fails whatever `fail-on` says. The others were checked.
"""


@dataclass
class Verdict:
    exit_code: int
    markdown: str
    worth_a_comment: bool


def run() -> int:
    event = json.loads(Path(os.environ["GITHUB_EVENT_PATH"]).read_text())
    comments = runner.chosen("comment", "true", "false") == "true"
    try:
        verdict = judge(event)
    except runner.CannotCheck as failure:
        runner.annotate("error", str(failure))
        runner.output("ok", "false")
        as_code = "".join(f"    {line}\n" for line in str(failure).splitlines())
        verdict = Verdict(runner.CANNOT_CHECK, f"## ❌ Event contracts could not be checked\n\n{as_code}", False)
    markdown = verdict.markdown + footnote(event, verdict)
    runner.summarise(markdown)
    if comments and "pull_request" in event and not base.is_closed(event):
        comment.keep_current(event["pull_request"]["number"], markdown, verdict.worth_a_comment)
    return verdict.exit_code


def footnote(event: base.Event, verdict: Verdict) -> str:
    if base.is_closed(event):
        state = "merged" if event["pull_request"].get("merged") else "closed"
        return f"\nThis pull request is already {state}, so the result blocks nothing and no comment is written.\n"
    source = home.find()
    if source and verdict.exit_code != 0 and "pull_request" in event:
        return f"\n[My pull request is red]({source.page(HELP_PAGE)}) explains what to do next.\n"
    return ""


def options(**values: str) -> list[str]:
    """Each in one argument, so that no value is read as another option."""
    return [f"--{name.replace('_', '-')}={value}" for name, value in values.items() if value]


def release_arguments(clone: Clone, tag: str) -> list[str]:
    clone.fetch_releases()
    start = runner.given("base") and clone.obtain(runner.given("base"))
    # A tag keeps its name, which is the last release's version.
    if start and start == clone.commit(f"refs/tags/{runner.given('base')}"):
        start = runner.given("base")
    prefix = runner.given("tag-prefix")
    version = runner.given("version") or (tag if re.match(re.escape(prefix) + r"v?\d+\.\d+\.\d+", tag) else "")
    return ["release", *options(tag_prefix=prefix, **{"from": start}), "--", *filter(None, [version])]


def diff_arguments(sides: list[str], synced: peers.Synced) -> list[str]:
    paths = filter(None, map(str.strip, runner.given("paths").splitlines()))
    return ["diff", *synced.diff_options, *sides, "--", *paths]


def judge(event: base.Event) -> Verdict:
    clone = Clone(Path(os.environ["GITHUB_WORKSPACE"], runner.given("working-directory")), runner.given("token"))
    if fork := event.get("pull_request", {}).get("head", {}).get("repo"):
        clone.distrust(fork["full_name"])
    # First, since a fetch of depth 1 would cut the history that the base needs.
    config_ref = runner.given("config-ref") and clone.obtain(runner.given("config-ref"))
    tag = os.environ["GITHUB_REF"].partition("refs/tags/")[2]
    releasing = runner.chosen("command", *(["release", "diff"] if tag else ["diff", "release"])) == "release"
    if releasing:
        command, *arguments = release_arguments(clone, tag)
        synced = peers.sync(clone, [base.trusted_commit(clone, event)], config_ref)
    else:
        sides = base.arguments(clone, event)
        synced = peers.sync(clone, base.commits(clone, sides), config_ref)
        command, *arguments = diff_arguments(sides, synced)

    folder = Path(tempfile.mkdtemp(prefix="evcompat-report-", dir=os.environ["RUNNER_TEMP"]))
    files = {name: folder / f"report.{name}" for name in ["json", "markdown", "text"]}
    if runner.given("sarif"):
        files["sarif"] = clone.folder / runner.given("sarif")
    settings = options(
        format="github",
        fail_on=runner.chosen("fail-on", "error", "warning", "never"),
        config=runner.given("config"),
        config_ref=config_ref,
        policy=runner.given("policy"),
    )
    outputs = [f"--output={name}={path}" for name, path in files.items()]
    done = clone.execute(os.environ["PROGRAM"], command, *settings, *outputs, *arguments)
    done.stderr = synced.failure + done.stderr
    return deliver(done, files)


def deliver(done: subprocess.CompletedProcess[str], files: dict[str, Path]) -> Verdict:
    report = json.loads(files["json"].read_text()) if files["text"].exists() else {"findings": []}
    in_part = done.returncode == runner.CANNOT_CHECK and any(map(is_unreadable, report["findings"]))
    if done.returncode not in (0, 1) and not in_part:
        raise runner.CannotCheck(done.stderr.strip() or f"evcompat ended with the code {done.returncode}")

    runner.log(files["text"].read_text() + done.stderr)
    print(done.stdout, end="")
    runner.output("ok", json.dumps(report["ok"]))
    runner.output("report", str(files["json"]))
    markdown = files["markdown"].read_text()
    if in_part:
        # No level is given, since what was not read may be a break.
        return Verdict(done.returncode, IN_PART + markdown.partition("\n")[2], True)
    runner.output("level", report["level"])
    runner.output("next-version", report.get("release", {}).get("next", ""))
    return Verdict(done.returncode, markdown, touches_contracts(report))


def is_unreadable(finding: Any) -> bool:
    return bool(finding["rule"] == "unreadable-contract" and finding["severity"] == "error")


def touches_contracts(report: Any) -> bool:
    """Warnings alone may be about files that the change leaves as they were."""
    caused = (f for f in report["findings"] if f["severity"] != "warning" or f["rule"] == "config-changed")
    return bool(report["events"]) or any(caused)
