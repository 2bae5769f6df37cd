import json
import os
import random

import pytest

from ctxroute.repo.specs import find_specs

TASKS = "# Tasks\n\n- [x] Add the model\n- [ ] Write the exporter\n  * [ ] Quote commas\n```\n- [ ] not a task\n```\n"


def test_where_they_lie_and_what_they_say(sandbox):
    sandbox.write(
        sandbox.home, {".config/ctxroute/config.toml": 'spec_roots = ["~/plans"]', "plans/specs/far/plan.md": ""}
    )
    root = sandbox.repository(
        {
            "specs/export/requirements.md": "Status: complete",
            "specs/export/tasks.md": "\ufeff" + TASKS.replace("\n", "\r\n"),
            "api/specs/auth/spec.md": "**Status**: Draft",
            ".kiro/specs/search/design.md": "",
            "specs/ticked/tasks.md": "- [x] All of it",
            "specs/empty/notes.txt": "",
            "specs/binary/tasks.md": b"\0\xff",
        }
    )
    (root / "specs/linked").symlink_to(sandbox.home / "plans/specs/far")
    os.utime(root / "api/specs/auth/spec.md", (2e9, 2e9))
    found = json.loads(sandbox.run("ctxroute", "specs", "--json", cwd=root).stdout)["specs"]
    assert found[0]["slug"] == "auth"
    assert {spec["slug"]: (spec["layer"], spec["phase"], spec["open_tasks"]) for spec in found} == {
        "export": ("", "tasks", ["Write the exporter", "Quote commas"]),
        "auth": ("api", "requirements", []),
        "search": ("", "design", []),
        "far": ("plans", "design", []),
    }


@pytest.mark.parametrize(
    "form",
    [
        "**Status**: {}",
        "**Status:** {}",
        "Status: {}",
        "---\nstatus: '{}'\n---",
        "- STATUS : **{}**",
        "| Status | {} |",
    ],
)
def test_status_however_it_is_typed(sandbox, form):
    files = {
        f"specs/{slug}/spec.md": form.format(status)
        for slug, status in (("a", "In Review"), ("b", "✅ DONE"), ("c", "not done"))
    }
    assert sorted(spec.status for spec in find_specs(sandbox.write(sandbox.home / "p", files), ())) == [
        "In Review",
        "not done",
    ]


@pytest.mark.parametrize("seed", range(20))
def test_any_text_is_read_without_fuss(sandbox, seed):
    chance = random.Random(seed)
    pieces = chance.sample(["status", ":", "*", " ", "- [", "]", "x", "\n", "```", "|", "\xff", "1."], 5)
    root = sandbox.write(
        sandbox.home / "p", {"specs/a/tasks.md": "".join(chance.choices(pieces, k=50_000)).encode("latin-1")}
    )
    assert all(spec.slug == "a" for spec in find_specs(root, ()))
