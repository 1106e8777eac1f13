"""Running evcompat, and handing its verdict to the log, the summary, the outputs and the pull request."""

from __future__ import annotations

import json
import os
import subprocess
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import base
import comment
import home
import peers
import release
import runner
from clone import Clone, complaint_about_git

HELP_PAGE = "docs/red-pull-request.md"
IN_PART = """## ❌ Event contracts could not be checked in full

A contract cannot be read, so the check fails whatever `fail-on` says. The others were checked.
"""
NOT_SYNCED = (
    "Not every peer was fetched. Such a peer is left out, or read from an earlier copy that may be out of date."
)
LONGEST_SYNC_FAILURE = 4000


@dataclass
class Run:
    """One run of `diff` or `release`."""

    done: subprocess.CompletedProcess[str]
    # By the name of their format.
    files: dict[str, Path]
    report: Any
    sync_failure: str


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
        cause = as_code(str(failure))
        verdict = Verdict(runner.CANNOT_CHECK, f"## ❌ Event contracts could not be checked\n\n{cause}", False)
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


def judge(event: base.Event) -> Verdict:
    """An older git does for some events, so it is a warning until something fails."""
    complaint = complaint_about_git()
    try:
        verdict = deliver(check(event))
    except (runner.CannotCheck, OSError) as failure:
        raise runner.CannotCheck(f"{complaint}\n{failure}".strip()) from failure
    if complaint:
        runner.annotate("warning", complaint)
    return verdict


def check(event: base.Event) -> Run:
    clone = Clone(Path(os.environ["GITHUB_WORKSPACE"], runner.given("working-directory")), runner.given("token"))
    if fork := event.get("pull_request", {}).get("head", {}).get("repo"):
        clone.distrust(fork["full_name"])
    # First, since a fetch of depth 1 would cut the history that the base needs.
    config_ref = runner.given("config-ref") and clone.obtain(runner.given("config-ref"))
    tag = os.environ["GITHUB_REF"].partition("refs/tags/")[2]
    if runner.chosen("command", *(["release", "diff"] if tag else ["diff", "release"])) == "release":
        arguments = release.arguments(clone, tag)
        synced = peers.sync(clone, [base.trusted_commit(clone, event)], config_ref)
        with release.published_tags_only(clone, tag):
            return run_program(clone, "release", arguments, config_ref, synced)

    paths = list(filter(None, map(str.strip, runner.given("paths").splitlines())))
    for sides in base.comparisons(clone, event):
        synced = peers.sync(clone, base.commits(clone, sides), config_ref)
        arguments = [*synced.diff_options, *sides, "--", *paths]
        last = run_program(clone, "diff", arguments, config_ref, synced)
        # Only the program can tell whether `transitive` holds for an event that the change alters.
        if any(finding["rule"] == "shallow-history" for finding in last.report["findings"]):
            clone.fetch("--unshallow", *base.commits(clone, sides))
            last = run_program(clone, "diff", arguments, config_ref, synced)
        if last.done.returncode != 0 or not last.report["ok"]:
            break
    return last


def run_program(clone: Clone, command: str, arguments: list[str], config_ref: str, synced: peers.Synced) -> Run:
    folder = Path(tempfile.mkdtemp(prefix="evcompat-report-", dir=os.environ["RUNNER_TEMP"]))
    files = {name: folder / f"report.{name}" for name in ["json", "markdown", "text"]}
    if runner.given("sarif"):
        files["sarif"] = clone.folder / runner.given("sarif")
    settings = runner.options(
        format="github",
        fail_on=runner.chosen("fail-on", "error", "warning", "never"),
        config=runner.given("config"),
        config_ref=config_ref,
        policy=runner.given("policy"),
    )
    outputs = [f"--output={name}={path}" for name, path in files.items()]
    done = clone.execute(os.environ["PROGRAM"], command, *settings, *outputs, *arguments)
    report = json.loads(files["json"].read_text()) if files["text"].exists() else {"findings": []}
    return Run(done, files, report, synced.failure)


def deliver(ran: Run) -> Verdict:
    done, files, report = ran.done, ran.files, ran.report
    in_part = done.returncode == runner.CANNOT_CHECK and any(map(is_unreadable, report["findings"]))
    if done.returncode not in (0, 1) and not in_part:
        cause = done.stderr.strip() or f"evcompat ended with the code {done.returncode}"
        # A fault in the configuration stops both commands with the same words.
        raise runner.CannotCheck(cause if cause in ran.sync_failure else ran.sync_failure + cause)

    runner.log(files["text"].read_text() + ran.sync_failure + done.stderr)
    print(done.stdout, end="")
    runner.output("ok", json.dumps(report["ok"]))
    runner.output("report", str(files["json"]))
    heading, _, details = files["markdown"].read_text().partition("\n")
    if ran.sync_failure:
        runner.annotate("warning", f"{NOT_SYNCED}\n{ran.sync_failure.strip()}")
        # At the top, since a long comment loses its end.
        details = f"\n⚠️ {NOT_SYNCED}\n\n{as_code(ran.sync_failure[:LONGEST_SYNC_FAILURE])}{details}"
    if in_part:
        # No level is given, since what was not read may be a break.
        return Verdict(done.returncode, IN_PART + details, True)
    runner.output("level", report["level"])
    runner.output("next-version", report.get("release", {}).get("next", ""))
    return Verdict(done.returncode, f"{heading}\n{details}", touches_contracts(report))


def as_code(text: str) -> str:
    return "".join(f"    {line}\n" for line in text.splitlines())


def is_unreadable(finding: Any) -> bool:
    return bool(finding["rule"] == "unreadable-contract" and finding["severity"] == "error")


def touches_contracts(report: Any) -> bool:
    """Warnings alone may be about files that the change leaves as they were."""
    caused = (f for f in report["findings"] if f["severity"] != "warning" or f["rule"] == "config-changed")
    return bool(report["events"]) or any(caused)
