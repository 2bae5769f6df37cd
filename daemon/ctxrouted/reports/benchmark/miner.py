"""Making turns from a conversation's exchanges: which ones count, against which commit, with which labels."""

import re
from collections import Counter
from collections.abc import Callable, Iterator
from datetime import UTC

from ctxroute.agents.claude.exchanges import Exchange
from ctxrouted.reports.benchmark.edits import lines_edited, originals_match
from ctxrouted.reports.benchmark.repository import Repository
from ctxrouted.reports.benchmark.steps import Use, steps_of, uses_in
from ctxrouted.reports.benchmark.turns import Turn

TEMPLATE_CHARS = 200  # a longer prompt that comes twice was not typed twice

# How the prompts begin that programs wrote in the public recordings.
_GENERATED = re.compile(
    r"Implement the following plan:|You are |<[a-z_-]+[ >]|#+ |Base directory for this skill"
    r"|Continue from where you left|Verify each finding against|This is a comment left during"
    r"|Unknown (skill|command)|use the rpi:|\d+ task\(s\) available"
)

# Given a time and a branch, the commits whose history may hold the developer's tree, the likeliest first.
Tips = Callable[[int, str], list[str]]


class Miner:
    """Makes the turns of one repository's conversations, and counts those that it leaves out, by reason."""

    def __init__(self, repository: Repository, name: str) -> None:
        self.left_out: Counter[str] = Counter()
        self._repository = repository
        self._name = name
        self._seen: set[str] = set()

    def turns(self, session: str, exchanges: list[Exchange], tips: Tips) -> Iterator[Turn]:
        """Yield a conversation's turns, each against the commit from before it that best fits its edits."""
        opened: set[str] = set()
        for number, exchange in enumerate(exchanges):
            time = int(exchange.time.timestamp())
            commits = self._repository.before(time, tips(time, exchange.branch))
            if not commits:
                self.left_out["with no earlier commit"] += 1
                continue
            uses = uses_in(exchange, self._repository.tree(commits[0]), exchanges[0].cwd)
            touched = {use.path for use in uses if use.path}
            known = sorted(opened & touched)
            opened |= touched
            if reason := self._why_left_out(exchange, touched):
                self.left_out[reason] += 1
            elif turn := self._turn(session, number, exchange, self._best(commits, uses), uses, known):
                yield turn
            else:
                self.left_out["whose edits the commit already holds"] += 1

    def _best(self, commits: list[str], uses: list[Use]) -> str:
        return max(commits, key=lambda commit: sum(originals_match(uses, self._repository.tree(commit))))

    def _why_left_out(self, exchange: Exchange, touched: set[str]) -> str | None:
        keys = {exchange.id}  # a forked conversation repeats the ids of its original
        if len(exchange.prompt) > TEMPLATE_CHARS:
            keys.add(exchange.prompt)
        is_repeated = bool(keys & self._seen)
        self._seen |= keys
        if is_repeated:
            return "repeated"
        if exchange.is_scripted or _GENERATED.match(exchange.prompt):
            return "written by a program"
        if not exchange.is_answered or (exchange.is_interrupted and not touched):
            return "unanswered"
        return None

    def _turn(
        self, session: str, number: int, exchange: Exchange, commit: str, uses: list[Use], known: list[str]
    ) -> Turn | None:
        """The labelled turn, or None if the commit holds its answer."""
        tree = self._repository.tree(commit)
        gold = lines_edited(uses, tree, self._repository)
        if gold is None:
            return None
        matches = originals_match(uses, tree)
        return Turn(
            id=f"{self._name.replace('/', '__')}-{session[-8:]}-{number}",
            repo=self._name,
            commit=commit,
            session=session,
            turn=number,
            time=exchange.time.astimezone(UTC).isoformat(timespec="milliseconds").replace("+00:00", "Z"),
            prompt=exchange.prompt,
            edited=list(gold),
            read=list(dict.fromkeys(use.path for use in uses if use.do == "read" and use.path in tree)),
            gold=gold,
            new=list(dict.fromkeys(use.path for use in uses if use.do == "edit" and use.path not in tree)),
            exact=all(matches) if matches else None,
            steps=steps_of(uses, tree),
            answer=exchange.answer,
            known=known,
            interrupted=exchange.is_interrupted,
            planning=exchange.has_plan,
            image=exchange.has_image,
        )
