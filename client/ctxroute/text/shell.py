"""The simple commands in a shell script, each with the folder that it runs in. Nothing is run."""

import os
import re
import time
from dataclasses import dataclass, field, replace
from functools import cache, lru_cache

import tree_sitter
import tree_sitter_bash
from tree_sitter import Node

MAX_SCRIPT_CHARS = 100_000
MAX_SECONDS = 0.3  # of processor time; the cold hook has a second in all
MAX_ALTERNATIVES = 64

# Private-use characters stand for text that only running the script would give.
UNKNOWN, DOWNLOAD = "\ue000", "\ue001"
# The programs of two made-up commands: an output redirection, and the part of a script that there was no time for.
REDIRECT, UNREAD = ">", "\ue002"

_ACTIVE, _INERT = str.maketrans("{,}", "\ue003\ue004\ue005"), str.maketrans("\ue003\ue004\ue005", "{,}")
_BRACES = re.compile("\ue003([^\ue003\ue004\ue005]*\ue004[^\ue003\ue005]*)\ue005")
_SHELLS = frozenset("sh bash zsh dash ksh ash fish su source .".split())
_SCOPES = frozenset({"subshell", "command_substitution", "process_substitution", "function_definition"})
# Programs that run the rest of their arguments, each with those of its options that take a value.
_WRAPPERS = dict.fromkeys("command builtin nohup setsid busybox".split(), "") | {
    "sudo": "-u -g -h -p -C -D -R -T -U --user --group",
    "doas": "-u -C",
    "pkexec": "--user",
    "env": "-u -C --unset --chdir",
    "exec": "-a",
    "time": "-f -o",
    "nice": "-n",
    "ionice": "-c -n",
    "stdbuf": "-i -o -e",
    "timeout": "-s -k --signal --kill-after",
    "xargs": "-I -n -P -L -d -a -s -E",
}
_BEFORE_PROGRAM = re.compile(r"-|\w+=|[\d.]+[smhd]?$")
_USUALLY_SET = re.compile(r"\d|(?:USER|LOGNAME|OLDPWD|RANDOM|REPLY|UID|VIRTUAL_ENV|CONDA_PREFIX)$|CLAUDE_|BASH")
_HEREDOC = re.compile(r"(?<!<)<<-? *\\?['\"]?([A-Za-z_]\w*)['\"]?")
_FEEDS_SHELL = re.compile(r"(?:^|[ |/])(?:ba|z|da|k)?sh(?: |<|$)")
_PIECE = re.compile(r"""(?<!\S)#.*|(?:'[^']*'|"(?:\\.|[^"\\])*"|\\[\s\S]|\|(?!\|)|[ \t](?!#)|[^\s;&|()`'"])+""")
_KEYWORDS = re.compile(r"^(?:(?:if|then|elif|else|while|until|do|[{!|])?\s)*")


@dataclass(frozen=True)
class Command:
    words: tuple[str, ...]  # expanded, without their quotes, and without `sudo` and its kin
    cwd: str
    stdin: str = ""
    is_piped: bool = False  # it reads the output of the command before it
    is_unconditional: bool = False  # it runs even if the command before it fails
    appends: bool = False  # it is a redirection that keeps what the file holds

    @property
    def has_inline_input(self) -> bool:
        """Whether the script itself holds its input, as in a here-document."""
        return self.stdin not in ("", UNKNOWN, DOWNLOAD)

    @property
    def program(self) -> str:
        return self.words[0].rpartition("/")[2]


def commands_in(script: str, cwd: str, unset: str = UNKNOWN) -> tuple[Command, ...]:
    """The script's commands, in order. Several handlers ask about each script, and it is parsed once.

    `unset` is the value of a variable that neither the script nor a usual environment sets.
    """
    return _commands_in(script, cwd, os.path.expanduser("~"), unset)


@lru_cache(maxsize=16)
def _commands_in(script: str, cwd: str, home: str, unset: str) -> tuple[Command, ...]:
    shell = _Shell(cwd, {"HOME": home}, time.thread_time() + MAX_SECONDS, unset)
    try:
        shell.read(script.replace("\0", "").encode(errors="replace").decode())
    except (TimeoutError, RecursionError):
        shell.found.append(Command((UNREAD,), cwd))
    return tuple(shell.found)


@dataclass
class _Shell:
    """Walks a script in order. The methods that take `stdin` return what is known of the output."""

    cwd: str
    variables: dict[str, str]
    deadline: float
    unset: str
    found: list[Command] = field(default_factory=list)
    is_piped: bool = False

    def child(self, is_piped: bool = False) -> "_Shell":
        return replace(self, variables=dict(self.variables), is_piped=is_piped or self.is_piped)

    def read(self, script: str) -> None:
        tree = _parse(script) if len(script) <= MAX_SCRIPT_CHARS else None
        if tree and not tree.has_error:
            self.walk(tree)
            return
        # The grammar rejects some valid scripts, and a shell runs the lines before a real error.
        for piece in _PIECE.finditer(_without_heredocs(script)):
            self.walk(_parse(_KEYWORDS.sub("", piece[0][:2000])))

    def walk(self, node: Node, stdin: str = "") -> str:
        if time.thread_time() > self.deadline:
            raise TimeoutError
        match node.type:
            case "command":
                return self._command(node, stdin)
            case "redirected_statement":
                return self._redirected(node, stdin)
            case "pipeline":
                for part in node.named_children:
                    stdin = self.child(_follows_pipe(part)).walk(part, stdin)
                return stdin
            case "declaration_command" if all(_text(part).startswith("-") for part in node.named_children):
                self.found.append(Command(tuple(_text(node).split()), self.cwd))  # it prints the variables
                return UNKNOWN
            case "file_redirect":
                return self._redirect(node)
            case "variable_assignment":
                value = node.child_by_field_name("value")
                self.variables[_text(node.children[0])] = self._value(value) if value else ""
                return ""
            case "for_statement" if body := node.child_by_field_name("body"):
                values = self._words(node.children_by_field_name("value"))
                either = "\ue003" + "\ue004".join(values) + "\ue005"
                self.variables[_text(node.children[1])] = either if len(values) > 1 else "".join(values)
                return self.walk(body)
        shell = self.child() if node.type in _SCOPES else self
        return "".join([shell.walk(part, stdin) for part in node.named_children])[:MAX_SCRIPT_CHARS]

    def _redirected(self, node: Node, stdin: str) -> str:
        body, redirects = node.child_by_field_name("body"), node.children_by_field_name("redirect")
        # The grammar hangs the redirections of a chain's last command on the whole chain,
        while body and body.type in ("list", "pipeline"):
            *earlier, last = body.named_children
            for part in earlier:
                if body.type == "pipeline":
                    stdin = self.child(_follows_pipe(part)).walk(part, stdin)
                else:
                    self.walk(part)
            body = last
        # takes the arguments after a redirection for more targets, and puts the rest of the line inside a heredoc.
        late = [word for each in redirects for word in each.children_by_field_name("destination")[1:]]
        stdin = "".join([self._redirect(each) for each in redirects]) or stdin
        output = self._command(body, stdin, *late) if body and body.type == "command" else ""
        if body and body.type != "command":
            output = self.walk(body, stdin)
        for each in redirects:
            for part in each.named_children if each.type == "heredoc_redirect" else ():
                if not part.type.startswith("heredoc_") and part.type != "file_redirect":
                    output = self.walk(part, output)
        return output

    def _redirect(self, node: Node) -> str:
        """The input that it gives."""
        if node.type == "herestring_redirect":
            return " ".join(self._words(node.named_children))
        if node.type == "heredoc_redirect":
            bodies = [part for part in node.named_children if part.type == "heredoc_body"]
            for part in [*node.children_by_field_name("redirect"), *bodies]:
                self.walk(part)
            return "".join(map(_text, bodies))
        targets = self._words(node.children_by_field_name("destination")[:1])
        if not any(">" in part.type for part in node.children):
            return _unknown("".join(targets))
        if targets and not targets[0].isdigit():
            self.found.append(Command((REDIRECT, *targets), self.cwd, appends=">>" in _text(node)[:4]))
        return ""

    def _command(self, node: Node, stdin: str, *late: Node) -> str:
        inner = self.child()  # `VAR=x` holds for the program, but not for its arguments
        for part in node.named_children:
            if part.type in ("variable_assignment", "subshell"):
                inner.walk(part)
            elif part.type.endswith("_redirect"):
                stdin = self._redirect(part) or stdin
        parts = [*node.children_by_field_name("name"), *node.children_by_field_name("argument"), *late]
        words = unwrapped(self._words(parts), stdin)
        if not words:
            return ""
        is_piped = self.is_piped or _follows_pipe(node)
        self.found.append(command := Command(words, self.cwd, stdin, is_piped, _runs_after_failure(node)))
        if command.program in ("cd", "pushd", "popd"):
            self._change_folder(command)
        elif command.program == "read":
            self.variables.update(dict.fromkeys(words[1:], UNKNOWN))
        elif command.program == "eval":
            self.read(" ".join(words[1:]))
        elif command.program in _SHELLS:
            self.unset = UNKNOWN if command.program in ("source", ".") else self.unset  # the file may set any
            inner.read(_script_of(command))
        elif command.program == "trap":
            inner.read("".join(words[1:2]))
        return _output_of(command)

    def _change_folder(self, command: Command) -> None:
        usual = self.variables["HOME"] if command.program == "cd" else UNKNOWN
        folder = next((word for word in command.words[1:] if word == "-" or word[:1] != "-"), usual)
        folder = self.variables.get("OLDPWD", UNKNOWN) if folder == "-" or command.program == "popd" else folder
        self.variables["OLDPWD"] = self.cwd
        self.cwd = absolute(folder, self.cwd)

    def _words(self, nodes: list[Node]) -> list[str]:
        words = []
        for node in nodes:
            value = self._value(node)
            for word in _alternatives(value):
                words += word.split() if node.type in ("simple_expansion", "expansion") else [word]
        return words

    def _value(self, node: Node) -> str:
        text = _text(node)
        match node.type:
            case "word" | "number":
                if text.startswith(("~", "of=~")):
                    before, tilde, after = text.partition("~")
                    own = after[:1] in ("", "/")
                    text = before + (self.variables["HOME"] + after if own else os.path.expanduser(tilde + after))
                return re.sub(r"\\(.)", r"\1", text).translate(_ACTIVE)
            case "raw_string":
                return text[1:-1]
            case "ansi_c_string":
                return text[2:-1].replace("\\n", "\n")
            case "string":
                return self._quoted(node)
            case "concatenation" | "command_name":
                return "".join([self._value(part) for part in node.children])[:MAX_SCRIPT_CHARS]
            case "simple_expansion" | "expansion" if name := re.fullmatch(r"\$\{?(\w+)(:?[-?][^`(]*)?\}?", text):
                return self._variable(name[1], has_fallback=bool(name[2]))
        output = self.walk(node).strip()
        return output if node.type == "command_substitution" and output else _unknown(output)

    def _variable(self, name: str, has_fallback: bool) -> str:
        if name == "PWD":
            return self.cwd
        if name in self.variables or has_fallback or name in os.environ or _USUALLY_SET.match(name):
            return self.variables.get(name) or UNKNOWN  # an empty one is usually filled in a way that is not followed
        return self.unset

    def _quoted(self, node: Node) -> str:
        # By position, because line ends belong to no child, and an expansion takes the space before it.
        source, parts, done = node.text or b"", [], 1
        for part in node.named_children:
            if part.type != "string_content":
                start = part.end_byte - len((part.text or b"").lstrip()) - node.start_byte
                parts += [_unescaped(source[done:start]), self._value(part)]
                done = part.end_byte - node.start_byte
        return "".join([*parts, _unescaped(source[done:-1])])[:MAX_SCRIPT_CHARS]


def absolute(path: str, cwd: str) -> str:
    joined = os.path.join("/" if path.startswith((UNKNOWN, DOWNLOAD)) else cwd, path)
    return f"/{UNKNOWN}" if joined[1:2] in (UNKNOWN, DOWNLOAD) else os.path.normpath("/" + joined.lstrip("/"))


def unwrapped(words: list[str], stdin: str = "") -> tuple[str, ...]:
    """The command that `sudo`, `env` and their kin would run."""
    while words and (wrapper := words[0].rpartition("/")[2]) in _WRAPPERS:
        start = 1
        while start < len(words) and _BEFORE_PROGRAM.match(words[start]):
            start += 2 if words[start] in _WRAPPERS[wrapper].split() else 1
        options, words = words[1:start], words[start:]
        if wrapper == "command" and {"-v", "-V"} & set(options):
            return ()
        if wrapper == "env" and not words:
            return ("env",)
        if wrapper == "sudo" and not words and {"-s", "-i"} & set(options):
            return ("sh",)
        if wrapper == "xargs" and words:
            given = stdin.split() or [UNKNOWN]
            words = [each for word in words for each in (given[:9] if word == "{}" else [word])] + (
                [] if any(option.startswith("-I") for option in options) else given
            )
    return tuple(words)


def _script_of(shell: Command) -> str:
    arguments = iter(shell.words[1:])
    for word in arguments:
        if re.fullmatch(r"-[a-zA-Z]*c[a-z]*|--command", word):
            return next((each for each in arguments if not each.startswith("-")), "")
        if word in ("-s", "/dev/stdin"):
            break
        if re.fullmatch(r"[-+][a-z]*o", word):
            next(arguments, "")
        elif not word.startswith("-") and shell.program != "su":
            return DOWNLOAD if word == DOWNLOAD else ""
    return shell.stdin


def _output_of(command: Command) -> str:
    operands = [word for word in command.words[1:] if not re.fullmatch(r"-[neE]*", word)]
    match command.program:
        case "echo" | "printf":
            return " ".join(word for word in operands if not word.startswith("%")).replace("\\n", "\n") + "\n"
        case "pwd":
            return command.cwd
        case "curl" | "wget":
            return DOWNLOAD
        case "cat" | "tee" if command.program == "tee" or not operands:
            return command.stdin
        case "find" if operands:
            unfiltered = set(operands[1:]) <= {"-print", "-print0", "-type", "f"}
            return f"{operands[0]}/{'*' if unfiltered else UNKNOWN}"
    return _unknown(command.stdin)


def _unknown(source: str) -> str:
    return DOWNLOAD if DOWNLOAD in source else UNKNOWN


def _alternatives(word: str) -> list[str]:
    """Brace expansion."""
    done, pending = [], [word]
    for _ in range(2 * MAX_ALTERNATIVES):
        if not pending:
            break
        if braces := _BRACES.search(word := pending.pop()):
            choices = braces[1].split("\ue004")[:MAX_ALTERNATIVES]
            pending += [word[: braces.start()] + choice + word[braces.end() :] for choice in reversed(choices)]
        else:
            done.append(word.translate(_INERT))
    return done


def _without_heredocs(script: str) -> str:
    """The body of one that is fed to a shell stays, as lines of the script."""
    kept: list[str] = []
    ends: list[str] = []
    lines = script.split("\n")
    present = {line.strip() for line in lines}
    for line in lines:
        if not ends:
            kept.append(_HEREDOC.sub("", line))
            ends = [] if _FEEDS_SHELL.search(line) else [end for end in _HEREDOC.findall(line) if end in present]
        elif line.strip() == ends[0]:
            del ends[0]
    return "\n".join(kept)


@cache
def _bash() -> tree_sitter.Language:
    return tree_sitter.Language(tree_sitter_bash.language())


def _parse(script: str) -> Node:
    return tree_sitter.Parser(_bash()).parse(script.encode(errors="replace")).root_node


def _follows_pipe(node: Node) -> bool:
    return node.prev_sibling is not None and node.prev_sibling.type in ("|", "|&")


def _runs_after_failure(node: Node) -> bool:
    while node.prev_sibling is None and node.parent:
        node = node.parent
    before = node.prev_sibling
    return before is not None and (before.is_named or before.type in (";", "||", "&"))


def _text(node: Node) -> str:
    return (node.text or b"").decode(errors="replace")


def _unescaped(quoted: bytes) -> str:
    return re.sub(r'\\([$`"\\])', r"\1", quoted.decode(errors="replace"))
