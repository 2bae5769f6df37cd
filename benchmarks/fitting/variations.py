"""Cases that the task files lack, made from those they have: other ways to ask, tiny projects, and chat."""

import random
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ctxroute.repo.roles import Role, role_of
from ctxroute.text.terms import is_compound, split_identifier
from ctxrouted.index.links import Linker
from ctxrouted.index.loader import File
from ctxrouted.index.snapshot import Snapshot
from ctxrouted.index.vectors import Vectors
from ctxrouted.reports.benchmark.tasks import Task
from fitting.corpus import Case, Corpus
from fitting.manifest import Group, MadeUp

CHAT = (Path(__file__).parent.parent / "data/chat.txt").read_text().splitlines()
BY_NAME = (
    "{}|explain {}|what does {} do?|can you simplify {}|{} is too slow, speed it up|is {} thread safe?"
    "|add logging to {}|i think there's a bug in {}|`{}` returns the wrong thing|show me {} please"
).split("|")
BY_WORDS = (
    "fix the {}|where do we {}?|how does {} work|{} is broken|why does it fail to {}?|can you clean up the {} code"
    "|the {} logic looks wrong to me|make {} faster|find the {} handling|{}|we need to change how we {}"
).split("|")
BY_SUBJECT = (
    "how does {} work?|where is {} handled?|explain the {} code|how is {} implemented here|fix the {} bug"
    "|walk me through {}|what handles {}?|how do we do {}"
).split("|")
BY_ROLE = {
    Role.TEST: "add a test for {}|write tests for the {}|where is {} tested?|fix the {} tests|cover {} by a test".split(
        "|"
    ),
    Role.DOC: "update the docs for {}|document {}|where is {} documented?|the docs on {} are out of date".split("|"),
}
SHORT_PROMPT_CHARS = 150

ASKED = Group("asked", scored=False)
ATTACHED = Group("attached", scored=False)
LOCATED = Group("located", scored=False)
TINY = Group("tiny", weight=0.5, scored=False)
SUBJECT = Group("subject", scored=False, gate_only=True)
NO_CODE = Group("chat", weight=2.0, scored=False, gate_only=True)


def with_variations(corpus: Corpus, repository: str, made_up: MadeUp) -> Iterator[tuple[Case, Snapshot]]:
    """Yield a repository's cases and their variations, then cases made up on its last tree."""
    chance = random.Random(repository)
    for case, snapshot in corpus.indexed(repository):
        yield case, snapshot
        if len(case.task.prompt) < SHORT_PROMPT_CHARS and all(map(snapshot.file, case.task.gold)):
            yield from _variations(case, snapshot, chance)
    for _ in range(made_up.functions):
        if task := about_a_function(snapshot, repository, chance, by_name=chance.random() < 0.4):
            yield Case(ASKED, task), snapshot if chance.random() < 0.7 else _shrunk(snapshot, list(task.gold), chance)
    makers = [(SUBJECT, _about_a_subject)] * made_up.subjects + [(ASKED, _for_tests_or_docs)] * made_up.tests_or_docs
    for group, make in makers:
        if task := make(snapshot, repository, chance):
            yield (
                Case(group, task),
                snapshot if chance.random() < 0.7 else _shrunk(snapshot, list(task.gold), chance),
            )
    for prompt in chance.sample(CHAT, made_up.chats):
        yield Case(NO_CODE, Task("", prompt, {}, repo=repository)), snapshot


def _variations(case: Case, snapshot: Snapshot, chance: random.Random) -> Iterator[tuple[Case, Snapshot]]:
    task = case.task
    path, *others = chance.sample(sorted(task.gold), len(task.gold))
    if others and chance.random() < 0.5:
        rest = {other: task.gold[other] for other in others}
        yield Case(ATTACHED, replace(task, prompt=f"@{path} {task.prompt}", gold=rest)), snapshot
    if chance.random() < 0.08 and task.gold[path]:
        line = chance.choice(task.gold[path])
        forms = [
            f"{task.prompt} ({path}:{line})",
            f"explain {path}:{line}",
            f"in {path}: {task.prompt}",
            f"review {path}",
        ]
        form = chance.randrange(len(forms))
        gold = {path: [line] if form < 2 else task.gold[path]}
        yield Case(LOCATED, replace(task, prompt=forms[form], gold=gold)), snapshot
    if chance.random() < case.group.tiny_share:
        tiny = _shrunk(snapshot, list(task.gold), chance)
        yield Case(TINY, task), tiny
        yield Case(NO_CODE, Task("", chance.choice(CHAT), {}, repo=task.repo)), tiny


def about_a_function(snapshot: Snapshot, repository: str, chance: random.Random, by_name: bool) -> Task | None:
    """A request that gives a function's name, or just the words of its name."""
    file = chance.choice([file for file in snapshot.files if file and role_of(file.path) == Role.SOURCE])
    symbols = [file.document.symbol(index) for index in range(len(file.document.symbols))]
    functions = [
        s for s in symbols if s.kind == "function" and s.name.isidentifier() and is_compound(s.name.strip("_"))
    ]
    if not functions:
        return None
    function = chance.choice(functions)
    if by_name:
        prompt = chance.choice(BY_NAME).format(function.name)
    else:
        prompt = chance.choice(BY_WORDS).format(" ".join(split_identifier(function.name)))
    return Task("", prompt, {file.path: list(range(function.line, function.end + 1))}, repo=repository)


def _about_a_subject(snapshot: Snapshot, repository: str, chance: random.Random) -> Task | None:
    """A question about one word that a file, or some of what it defines, is named with."""
    sources = [file for file in snapshot.files if file and role_of(file.path) == Role.SOURCE and file.document.names]
    names = (
        [Path(chance.choice(sources).path).stem]
        if chance.random() < 0.6
        else chance.choice(sources).document.names.split()
    )
    words = Counter(word for name in names for word in split_identifier(name) if len(word) > 5)
    if not words:
        return None
    word = words.most_common(1)[0][0]
    uses = {file.path: 10 * (word in file.path.lower()) + file.document.names.lower().count(word) for file in sources}
    gold = {path: [] for path in sorted(uses, key=lambda path: -uses[path])[:3] if uses[path]}
    return Task("", chance.choice(BY_SUBJECT).format(word), gold, repo=repository)


def _for_tests_or_docs(snapshot: Snapshot, repository: str, chance: random.Random) -> Task | None:
    """A request for the tests or docs of a source file that has some of the same name."""
    role = chance.choice([Role.TEST, Role.TEST, Role.DOC])
    by_words: dict[Role, dict[str, File]] = {each: {} for each in Role}
    for file in filter(None, snapshot.files):
        words = [word for word in split_identifier(Path(file.path).name.split(".")[0]) if word not in ("test", "spec")]
        by_words[role_of(file.path)][" ".join(words)] = file
    if not (shared := sorted(by_words[role].keys() & by_words[Role.SOURCE].keys() - {"", "init", "index"})):
        return None
    words = chance.choice(shared)
    names = by_words[Role.SOURCE][words].document.names.split()
    detail = " ".join(split_identifier(chance.choice(names))) if names and chance.random() < 0.6 else ""
    prompt = chance.choice(BY_ROLE[role]).format(f"{words} {detail}".strip())
    return Task("", prompt, {by_words[role][words].path: []}, repo=repository)


def _shrunk(snapshot: Snapshot, kept: list[str], chance: random.Random) -> Snapshot:
    """A project of a few of these files, with no history."""
    paths = sorted(file.path for file in snapshot.files if file)
    stems = {Path(path).stem.removeprefix("test_").removesuffix("_test") for path in kept}
    namesakes = [path for path in paths if Path(path).stem in stems][:3]
    paths = sorted({*kept, *namesakes, *chance.sample(paths, min(chance.choice([2, 5, 12, 30]), len(paths)))})
    tiny = Snapshot(snapshot.root).updated({path: snapshot.file(path) for path in paths})
    embedded = {slot: snapshot.vectors.embedded[snapshot.slots[path]] for path, slot in tiny.slots.items()}
    vectors = Vectors.empty(snapshot.vectors.model).updated(embedded, len(paths))
    return replace(tiny, graph=Linker().link(tiny), vectors=vectors)
