"""The recipes of docs/ci.md for GitLab and pre-commit, run as they are written."""

from __future__ import annotations

import json
import os
import re
import subprocess
from pathlib import Path
from typing import Any

import pytest
import yaml
from composite import ACTION
from conftest import ASSET, GIT_ENVIRONMENT, Shop, git
from github_mock import DOWNLOADS


def recipe(heading: str) -> Any:
    section = (ACTION / "docs/ci.md").read_text().partition(f"\n## {heading}\n")[2]
    return yaml.safe_load(re.findall("(?s)```yaml\n(.*?)```", section)[0])


def gitlab_job(shop: Shop, branch: str, **variables: str) -> tuple[int, Path]:
    """The exit code, and where the Code Quality report should be."""
    job, folder = recipe("GitLab")["evcompat"], shop.scratch / "builds"
    git(shop.scratch, "clone", "--quiet", "--depth=1", f"--branch={branch}", shop.origin.as_uri(), "builds")
    environment = {
        **GIT_ENVIRONMENT,
        **job["variables"],
        "PATH": os.environ["PATH"],
        "TMPDIR": str(shop.scratch),
        "EVCOMPAT_RELEASE": shop.github.url + DOWNLOADS.rstrip("/"),
        "CI_COMMIT_SHA": shop.git("rev-parse", branch),
        **variables,
    }
    done = subprocess.run(["bash", "-eo", "pipefail", "-c", "\n".join(job["script"])], cwd=folder, env=environment)
    return done.returncode, folder / job["artifacts"]["reports"]["codequality"]


def test_a_merge_request_that_breaks_an_event_fails_with_a_report(broken: Shop) -> None:
    broken.publish()
    code, report = gitlab_job(broken, "change", CI_MERGE_REQUEST_DIFF_BASE_SHA=broken.first)
    assert (code, [entry["check_name"] for entry in json.loads(report.read_text())]) == (1, ["major-bump-required"])


def test_the_default_branch_leaves_an_empty_report_to_compare_with(shop: Shop) -> None:
    shop.set_fields("paid", "string amount = 1;")
    shop.publish()
    code, report = gitlab_job(shop, "main")
    assert (code, json.loads(report.read_text())) == (0, [])


def test_gitlab_runs_no_archive_that_fails_its_checksum(shop: Shop) -> None:
    shop.publish()
    shop.github.assets[ASSET] += b"\0"
    code, report = gitlab_job(shop, "main")
    assert code != 0 and not report.exists()


def merge_with_hook(shop: Shop, *branches: str) -> subprocess.CompletedProcess[str]:
    """Installs the hook for the stages that the recipe names, as `pre-commit install` does."""
    config = recipe("pre-commit")
    hooks = {hook["id"]: hook for hook in yaml.safe_load((ACTION / ".pre-commit-hooks.yaml").read_text())}
    hook = hooks[config["repos"][0]["hooks"][0]["id"]]
    for stage in set(config["default_install_hook_types"]) & set(hook["stages"]):
        script = shop.origin / ".git/hooks" / stage
        script.write_text(f"#!/bin/sh\nexec {hook['entry']}\n")
        script.chmod(0o755)
    command, environment = ["git", "merge", "--no-ff", "--no-edit"], {**GIT_ENVIRONMENT, "PATH": str(shop.tools)}
    return subprocess.run([*command, *branches], cwd=shop.origin, env=environment, capture_output=True, text=True)


def test_the_hook_stops_a_merge_that_brings_a_break(broken: Shop) -> None:
    broken.switch("main")
    done = merge_with_hook(broken, "change")
    assert done.returncode == 1 and "`amount` changed type" in done.stderr


@pytest.mark.parametrize("branches", [["main"], ["other", "main"]])
def test_the_hook_does_not_blame_a_merge_for_what_main_has(shop: Shop, branches: list[str]) -> None:
    for branch in ["other", "change"]:
        shop.switch(branch, "main")
        shop.commit(f"{branch}.txt", "")
    shop.move_main(0)
    done = merge_with_hook(shop, *branches)
    assert done.returncode == 0 and "No errors" in done.stderr, done.stderr


def test_merging_main_does_not_hide_the_branchs_own_break(broken: Shop) -> None:
    broken.move_main(0)
    done = merge_with_hook(broken, "main")
    assert done.returncode == 1 and "shop.paid" in done.stderr and "shop.sent" not in done.stderr
