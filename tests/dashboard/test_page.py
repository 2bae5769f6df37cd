"""The page, in headless Chromium."""

import html
import json
import os
import select
import shutil
import subprocess

import pytest

from support.sandbox import eventually
from support.shop import SHOP
from support.talk import Talk

CHROMIUM = shutil.which("chromium")
FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --remote-debugging-pipe"
).split()
MARKUP = "<img src=x onerror=alert(1)>"

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="chromium is not on PATH")


class Browser:
    """Just enough of the DevTools protocol, which Chromium speaks on descriptors 3 and 4."""

    def __init__(self, process):
        self.process, self.pending, self.calls, self.session = process, b"", 0, {}
        target = self.call("Target.createTarget", url="about:blank")
        self.session = self.call("Target.attachToTarget", flatten=True, **target)

    def call(self, method, **params):
        self.calls += 1
        message = {"id": self.calls, "method": method, "params": params, **self.session}
        self.process.stdin.write(json.dumps(message).encode() + b"\0")
        while (reply := self._next()).get("id") != self.calls:
            pass
        return reply.get("result", {})

    def _next(self):
        while b"\0" not in self.pending:
            assert select.select([self.process.stdout], [], [], 60)[0], "Chromium does not answer"
            chunk = self.process.stdout.read(1 << 20)
            assert chunk, "Chromium has quit"
            self.pending += chunk
        message, _, self.pending = self.pending.partition(b"\0")
        return json.loads(message)

    def run(self, script):
        return self.call("Runtime.evaluate", expression=script).get("result", {}).get("value")

    def text(self, selector):
        return self.run(f"document.querySelector({selector!r})?.textContent") or ""

    def wait_for(self, selector, text):
        eventually(lambda: text in self.text(selector), 30)

    def try_prompt(self, prompt):
        self.run(f"document.getElementById('prompt').value = {prompt!r}; document.getElementById('try').click()")
        self.wait_for("#detail h3", prompt)


@pytest.fixture
def browser(sandbox):
    flags = [*FLAGS, f"--user-data-dir={sandbox.root}/chromium", *(["--no-sandbox"] if os.geteuid() == 0 else [])]
    command = ["sh", "-c", 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1', "sh", CHROMIUM, *flags]
    # Chromium makes a socket in TMPDIR, and the sandbox's path is too long for one.
    environment = {name: value for name, value in sandbox.env.items() if name != "TMPDIR"}
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0, env=environment
    ) as process:
        try:
            yield Browser(process)
        finally:
            process.terminate()


def visit(browser, sandbox, cwd, **env):
    """As the command does it, through its private file."""
    sandbox.run("ctxroute", "dashboard", cwd=cwd, env={"BROWSER": "true", **env})
    browser.call("Page.navigate", url=next(sandbox.root.rglob("dashboard.html")).as_uri())
    browser.wait_for("#detail", "No prompts yet")


def test_a_turn_appears_with_what_was_sent_and_why_and_markup_stays_text(sandbox, browser):
    name = f"shop/{MARKUP}.py"
    root = sandbox.indexed(SHOP | {name: "def refund_order(order):\n    return -order.total\n"})
    visit(browser, sandbox, root)
    talk = Talk(sandbox, root)
    sent = talk.say(prompt := f"fix refund_order {MARKUP}")
    talk.tool("PreToolUse.Bash", {"command": "git push --force origin main"})

    browser.wait_for("#detail h3", prompt)
    assert browser.text("#detail pre") == sent
    assert browser.text(".ranked.hot code") == name
    assert browser.text(".ranked.hot .reason.for")
    assert MARKUP in browser.text("#files")
    assert html.escape(MARKUP) in browser.run("document.body.innerHTML")
    assert browser.run("document.querySelectorAll('main img').length") == 0
    browser.wait_for("#events", "guard")

    sandbox.close()
    browser.wait_for("#connection", "Disconnected")


def test_a_trial_keeps_to_the_deny_rules_of_the_users_config_folder(sandbox, browser):
    root = sandbox.indexed(SHOP)
    rules = {"permissions": {"deny": [f"Read(/{root}/shop/pricing.py)"]}}
    config = sandbox.write(sandbox.home / "work-login", {"settings.json": json.dumps(rules)})
    visit(browser, sandbox, root, CLAUDE_CONFIG_DIR=str(config))

    browser.try_prompt("fix decode_token")
    assert "def decode_token" in browser.text("#detail pre")
    browser.try_prompt("fix shipping_cost and apply_discount")
    assert "pricing.py" not in browser.text("main")
    assert "weight_grams" not in browser.text("main")
    assert "None yet" in browser.text("#turns")
