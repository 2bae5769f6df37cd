"""Passwords that are known by their position: in a URL, a header, a command or a pair with a user's name."""

from collections.abc import Iterator

from ctxroute.privacy.secrets.scan import Range, matches_at, regex
from ctxroute.privacy.secrets.values import (
    Suspicion,
    is_placeholder,
    is_secret,
    looks_generated,
    looks_invented,
    stands_out,
)

# A substring to look for, one that must follow it, and the place. The group is hidden unless it is a placeholder.
_PLACES = (
    (
        "://",
        "@",
        r"""://[^\s/:"'`<>\[]{0,128}+:(?!\d{1,5}[/?#,]|[/\\])([^\s"'`<>/]{1,256}|[\w+/=]{1,128})@(?=[\w\[${%/])""",
    ),
    ("curl ", ":", r"""curl [^\n]{0,300}?(?<= )(?:-u ?|--user[ =])["']?[^\s:"']{1,64}:([^\s"']+)"""),
    ("mysql", "-", r"""mysql\w{0,8} (?:[^\n|;&]{0,200}? )?-p["']?([^\s"']+)"""),
    ("-SecureString ", "-", r"""-SecureString (?:-String )?["']([^\n"']+)"""),
    ("vault login ", "", r"vault login (\w[\w.-]{7,}+)(?=\r?\n|\Z)"),
    ("IDENTIFIED ", "Y", r"""IDENTIFIED (?:WITH \w{1,40} )?BY ["']([^\n"']+)"""),
)
_AUTHORIZATION = (
    r"""(?i)authorization\\?["']?\]?[ \t]{0,20}(?:=>|[:=,])[ \t]{0,20}"""
    r"""(b?\\?["'`])?(?:(basic|bearer|token|bot|apikey|api-key|negotiate|ntlm) +)?([\w+/=.~:-]{6,})"""
)

# A short option, and the commands in which it takes a password. Elsewhere it does so beside a user's name.
_PASSWORD_OPTIONS = {
    "p": r"\b(?:login|sshpass|mongo(?:sh|dump|restore|import|export)?|7za?)\b",
    "P": r"\b(?:sqlcmd|bcp|zip|unzip|mosquitto_[ps]ub|ipmitool)\b",
    "a": r"\b(?:redis|valkey)-(?:cli|benchmark)\b",
    "w": r"\bldap[a-z]+\b",
}
_OPTION = r""" -(.)[ =]?(?:"([^"\n]{1,200})"|'([^'\n]{1,200})'|([^\s"'`;|&<>\\-][^\s"'`;|]{0,400}+))"""

# The arguments of a call, or a tuple, that is named for logging in.
_LOGINS = ("auth", "credential", "login", "connect")
_ARGUMENTS = r"""[a-z_]{4,20}+["']? ?[=:]? ?[(\[][^,()\[\]]{0,120}+(,[^()\[\]]{1,300}+)[)\]]"""
# What follows an account that most systems have.
_ACCOUNTS = ("root", "admin")
_AFTER_ACCOUNT = r"""(?<![\w/-])[a-z]{4,5}(?:["'], ?["']|:| ?/ )([\w!#%&*+@^-]{7,99}+)(?![.:/(])"""


def find_placed_passwords(text: str, lower: str) -> Iterator[Range]:
    """The passwords in all positions that are known."""
    yield from _placed_passwords(text)
    yield from _authorizations(text, lower)
    if " -" in text:
        yield from _options(text)
    if "," in text:
        yield from _arguments(text, lower)
    yield from _after_accounts(text)


def _options(text: str) -> Iterator[Range]:
    for option in matches_at(" -", " -[pPawuU]", text):
        found = regex(_OPTION).match(text, option.start())
        if not found:
            continue
        start, end = found.span(found.lastindex or 0)
        lead = text[max(0, found.start() - 300) : found.start()].replace("\\\n", " ")
        if _takes_a_password(regex(r"[\n|;&]").split(lead)[-1], found[1], text[start:end]):
            yield start, end
            continue
        joined = regex(r"[\w.@-]+[:%](.+)").match(text, start, end) if found[1] in "auU" else None
        if joined and stands_out(joined[1]):
            yield joined.span(1)


def _takes_a_password(command: str, option: str, value: str) -> bool:
    if option in _PASSWORD_OPTIONS and regex(_PASSWORD_OPTIONS[option]).search(command):
        # The options after that of `sshpass` are those of the command that it runs.
        return is_secret(value, "password", Suspicion.STRONG) and not regex(r"sshpass +\S").search(command)
    return option in "pP" and _names_a_user(command) and stands_out(value)


def _names_a_user(command: str) -> bool:
    """MySQL's clients are left out, since what follows their `-p` and a space is a database."""
    return "mysql" not in command and bool(regex(r" (?:-[uU]|--user(?:name)?)[ =]").search(command))


def _arguments(text: str, lower: str) -> Iterator[Range]:
    for hint in _LOGINS:
        for call in matches_at(hint, _ARGUMENTS, lower):
            basic = lower.endswith(("basic", "basic_", "digest", "network"), 0, call.start())
            certain = call[1].rstrip(", \n").count(",") == 1 and (basic or call[0].startswith("auth=("))
            for found in regex(r""",\s*+["']([^\s"']++)["'](?!:)""").finditer(text, *call.span(1)):
                if _is_password(found[1]) or (certain and is_secret(found[1], "password", Suspicion.STRONG)):
                    yield found.span(1)


def _after_accounts(text: str) -> Iterator[Range]:
    for hint in _ACCOUNTS:
        if hint in text:
            yield from (found.span(1) for found in matches_at(hint, _AFTER_ACCOUNT, text) if _is_password(found[1]))


def _is_password(value: str) -> bool:
    """Whether a word after a user's name stands out, and is no snake-case name."""
    return not (value.islower() and "_" in value) and stands_out(value)


def _placed_passwords(text: str) -> Iterator[Range]:
    for hint, sign, source in _PLACES:
        if sign not in text or hint not in text:
            continue
        for found in matches_at(hint, source, text, before=sign):
            if not is_placeholder(found[1]) and found[1].lower() not in ("pass", "password"):
                yield found.span(1)
    if "@" in text:
        yield from _addresses(text)


def _addresses(text: str) -> Iterator[Range]:
    for found in matches_at("://", r"://([\w-]{20,256})(?::[\w-]{0,20})?@", text, before="@"):
        if looks_generated(found[1]):
            yield found.span(1)
    for found in matches_at("@tcp(", r"@tcp\(", text):
        # Go's MySQL driver writes `user:password@tcp(host)`, with no scheme to mark the start.
        start = text.rfind(":", max(0, found.start() - 64), found.start()) + 1
        password = text[start : found.start()] if start else ""
        if password and " " not in password and not is_placeholder(password):
            yield start, found.start()


def _authorizations(text: str, lower: str) -> Iterator[Range]:
    for found in matches_at("authorization", _AUTHORIZATION, text, lower):
        quote, scheme, value = found.groups()
        if scheme:
            secret = len(value) >= 16 or looks_invented(value) or not (value.islower() or value.istitle())
        else:
            secret = looks_generated(value) or (bool(quote) and looks_invented(value))
        if secret and not is_placeholder(value):
            yield found.span(3)
    for found in matches_at("bearer ", r"(?i)bearer ([\w+/=.~-]{12,})", text, lower):
        if looks_generated(found[1]) or looks_invented(found[1]):
            yield found.span(1)
