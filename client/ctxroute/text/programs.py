"""What a simple shell command is for, by its program and arguments."""

import re
from collections.abc import Iterable
from enum import Enum, auto

from ctxroute.text.shell import REDIRECT, Command


class Purpose(Enum):
    VIEW = auto()  # prints lines of the files that it names
    SEARCH = auto()  # prints the lines that match
    LIST = auto()  # prints the names of files
    INSPECT = auto()  # prints files in another form, their history, or the environment
    IDLE = auto()  # prints nothing of note, and changes no file
    WRITE = auto()  # changes the files that it names
    RUN = auto()  # anything else

    @property
    def prints_content(self) -> bool:
        return self in (Purpose.VIEW, Purpose.SEARCH, Purpose.INSPECT)

    @property
    def only_looks(self) -> bool:
        return self not in (Purpose.WRITE, Purpose.RUN)


_PROGRAMS = {
    Purpose.VIEW: "cat head tail sed nl less more bat awk gawk",
    Purpose.SEARCH: "grep egrep fgrep rg ag ack git-grep",
    Purpose.LIST: "ls tree find fd git-ls-files",
    Purpose.INSPECT: """tac cut sort jq yq diff xxd od hexdump strings base64 env printenv history ps
        git-diff git-show git-log git-blame git-config git-cat-file""",
    Purpose.IDLE: """cd wc pwd echo printf which stat file du sleep true test [ set source ctxroute
        git-status git-branch""",
}
_PURPOSES = {name: purpose for purpose, names in _PROGRAMS.items() for name in names.split()}
_IN_PLACE = re.compile(r"-[a-zA-Z]*i|--in-place")
_STREAM = re.compile(r"/dev/(?:null|stdout|stderr|tty|fd/\d+)")
_GIT_VALUED = ("-C", "-c", "--git-dir", "--work-tree")


def purpose_of(command: Command) -> Purpose:
    program, arguments = command.program, command.words[1:]
    if program == "git":
        program = "-".join(("git", *git_words(command)[:1]))
    elif program == "sed" and any(map(_IN_PLACE.match, arguments)):
        return Purpose.WRITE
    elif program == REDIRECT:
        return Purpose.IDLE if all(map(_STREAM.fullmatch, arguments)) else Purpose.WRITE
    elif program == "cat" and not arguments and command.has_inline_input:
        return Purpose.IDLE
    elif program == "find" and {"-exec", "-execdir"}.intersection(arguments):
        return Purpose.INSPECT
    elif program == "find" and "-delete" in arguments:
        return Purpose.RUN
    elif program in ("set", "export", "declare") and arguments in ((), ("-p",), ("-x",)):
        return Purpose.INSPECT
    return _PURPOSES.get(program, Purpose.RUN)


def git_words(command: Command) -> tuple[str, ...]:
    """A git command from its verb on, without the options that come before that."""
    at = 1
    while at < len(command.words) and command.words[at].startswith("-"):
        at += 2 if command.words[at] in _GIT_VALUED else 1
    return command.words[at:]


def commits(commands: Iterable[Command]) -> bool:
    """Whether any of them is `git commit`."""
    return any(command.program == "git" and git_words(command)[:1] == ("commit",) for command in commands)
