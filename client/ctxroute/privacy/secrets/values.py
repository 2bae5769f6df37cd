"""Telling a secret from the other things that stand after a secret's name: labels, references and placeholders."""

from enum import IntEnum
from functools import lru_cache
from itertools import pairwise

from ctxroute.privacy.secrets.scan import MARKER, regex


class Suspicion(IntEnum):
    """How strongly a name says that its value is secret."""

    NONE = 0
    # `key`: only a value that looks generated.
    WEAK = 1
    # `token`: also a short mix of letters and digits.
    FAIR = 2
    # `password`: any literal.
    STRONG = 3


def _set(words: str) -> frozenset[str]:
    return frozenset(words.split())


_PASSWORDS = tuple(
    "password passwd passwort passphrase passcode secret requirepass storepass keypass masterauth".split()
)
_KEY_KINDS = _set(
    "access account admin anthropic api app application auth aws client consumer crypto decryption encrypt encryption "
    "hmac jwt license licence master openai private secret shared sign signing stripe subscription webhook"
)
_TOKEN_KINDS = _set(
    "access admin api app auth bearer bot client deploy discord gh github gitlab hf jwt npm oauth personal private "
    "pypi refresh secret security service session slack telegram vault webhook"
)
_PASSWORD_OWNERS = _set("admin auth db mail mysql pg redis root smtp sql user")
_PUBLIC_KINDS = _set("cache foreign gpg host idempotency object partition primary pub public publishable site sort")
# `show_password` is a switch and `forgot_password` a label or a route.
_NOT_A_VALUE = _set(
    "allow ask bad change confirm create edit enable enter err error existing forgot forgotten generate get has hide "
    "incorrect invalid is label missing msg need needs no on pull require required requires reset show tls toggle "
    "update use validate verify with wrong"
)
_QUALIFIERS = _set("b base dev hash hex live prod production staging stdin str string test value")
_NOT_SECRETS = _set(
    "any await bool boolean bytes disabled empty enabled false hidden inherit int new nil no none null number object "
    "off on optional read required str string text true undefined unknown varchar write yes "
    "confirmed encrypted hashed nullable sometimes"
)
_SECRET_WORD = r"(?i)pass(?:w|ph)|pwd|secret|token|key|credential"
_PLACEHOLDER = (
    r"(?i)\$(?:\{|\([\w./-]+[\s)]|(?-i:[A-Z_][A-Z0-9_]*|[a-z_]+\d?|[a-z]+[A-Z][A-Za-z]*|\d|env:\w+)(?:$|[\s/:\\]))"
    r"|.{0,40}?(?:\$\{|\{\{|#\{|<%|\{%|%\(\w+\)[sdr]|\{[a-z_.]*\}|\{[a-z_][\w.]*[(\[])"
    r"|\{\w+\}$|%[sdvrq](?![a-z0-9])|%\w+%$|@[\w.]+@$|__\w+__$|<[^<>]*>$|\[[a-z _-]*\]$|your[-_ ]|[\W_]*$|x+$"
    r"|[~^]?\d+\.\d+\.\d+$|[\w-]{0,12}(?:\.\.\.|…|\*\*\*+)$|env\(|env:|op://|vault:|arn:|ENC[(\[]"
)
# A form's rules for a field, such as `required|min:8`.
_RULES = r"(?:[a-z_]+(?::[^|]*)?\|)*(?:required\w*|nullable|sometimes|confirmed|string|(?:min|max):\d+)(?:[|:]|$)"
# Terms that mix letters and digits: an algorithm or a protocol, a commit, a quantity, a date, or joined words.
_TERM = (
    r"(?:.*[\W_])?(?:aes|argon|base|blake|ecdsa|ed|hmac|hs|http|int|ipv|md|oauth|pbkdf|pkcs|python|rfc|rs|rsa|sha|"
    r"secp|libp|web|"
    r"tls|uint|utf|uuid|win|x)v?-?\d|[\da-f]{7,12}$|[\d.,-]+[a-z]*$|[\d:.tz-]+$|[#@/.^~-]|.*/"
    r"|(?:(?>[a-z]++\d?\b|[a-z]++\d?(?=_)|\d++(?![a-z])|[a-z\d]{1,3})[_./@-]++){1,12}(?:[a-z]+\d?|\d+|[a-z\d]{1,3})$"
)
# A constant, a name in camel case, or a range of numbered cases.
_CODE_NAME = r"[A-Z\d]+(?:_[A-Z\d]+)+$|[A-Za-z][a-z]+\d?(?:[A-Z][a-z]{2,}\d?)*[A-Z][a-z]{2,}$|[A-Z]+\d+-[A-Z]*\d+$"
_LOCATION = r"(?:\.{0,2}|~)/[a-z_.][a-z0-9_./-]*$|https?://|[\w./-]+\.(?:pem|key|p12|json|txt|html|ya?ml|crt)$"


def words(name: str) -> list[str]:
    return [word.lower() for word in regex(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+").findall(name)]


@lru_cache(maxsize=4096)
def suspicion(name: str) -> Suspicion:
    parts = words(name)
    while len(parts) > 1 and parts[-1] in _QUALIFIERS:
        parts.pop()
    # .NET names an assembly's signer by a `PublicKeyToken`.
    if not parts or "".join(parts).endswith("publickeytoken"):
        return Suspicion.NONE
    level = _suspicion_of(parts[-1], parts[-2] if len(parts) > 1 else "")
    return min(level, Suspicion.WEAK) if _NOT_A_VALUE.intersection(parts[-3:-1]) else level


def _suspicion_of(last: str, before: str) -> Suspicion:
    if last.endswith(_PASSWORDS):
        return Suspicion.STRONG
    if last in ("pass", "pwd", "pw", "psk", "dbpass", "sshpass"):
        owned = last not in ("pass", "pwd", "pw") or before in _PASSWORD_OWNERS
        return Suspicion.STRONG if owned else Suspicion.FAIR
    noun = last.removesuffix("s")
    for ending, kinds, otherwise in (("key", _KEY_KINDS, Suspicion.WEAK), ("token", _TOKEN_KINDS, Suspicion.FAIR)):
        if noun.endswith(ending):
            kind = noun.removesuffix(ending) or before
            if kind in kinds:
                return Suspicion.STRONG if noun == last else Suspicion.FAIR
            return Suspicion.NONE if kind in _PUBLIC_KINDS else otherwise if noun == last else Suspicion.WEAK
    if noun in ("auth", "credential", "password", "secret"):
        return Suspicion.FAIR
    return Suspicion.WEAK if last in ("salt", "sessionid") else Suspicion.NONE


def is_placeholder(value: str) -> bool:
    if value.isalnum():
        return not value.strip("xX")
    return value.startswith(MARKER[:-1]) or bool(regex(_PLACEHOLDER).match(value[:200]))


def is_secret(value: str, name: str, level: Suspicion) -> bool:
    """Whether a literal that is given to `name` should be hidden."""
    value = value[:200]
    if len(value) < 3 or value.lower() in _NOT_SECRETS:
        return False
    if level is Suspicion.STRONG:
        likely = not _is_label(value, name)
    else:
        likely = looks_generated(value) or (level is Suspicion.FAIR and looks_invented(value))
    return likely and not is_placeholder(value) and not regex(_LOCATION).match(value)


def looks_generated(value: str) -> bool:
    """Long, and changing between digits, capitals and small letters more often than words do."""
    value = value[:200]
    if len(value) < 20 or not regex(r"(?:base64:)?[\w+/=.~-]+$").match(value):
        return False
    kinds = [(character.isdigit(), character.isupper()) for character in value if character.isalnum()]
    changes = sum(one != other and not (one[1] and other == (False, False)) for one, other in pairwise(kinds))
    return changes >= len(value) / 4.5


def looks_invented(value: str) -> bool:
    """One word of letters and digits, as people make up."""
    return len(value) >= 7 and bool(regex(r"(?=.*\d)(?=.*[A-Za-z])[!#-&*+\--9=?-Z^_a-z~]+$").match(value[:200]))


def stands_out(value: str) -> bool:
    """Whether a word looks like a credential by itself, where no syntax says that it is one."""
    value = value[:200]
    if not (looks_invented(value) or looks_generated(value)):
        return False
    if value.startswith(("sha256-", "sha384-", "sha512-")) or regex(_CODE_NAME).match(value):
        return False
    if regex(_TERM).match(value.lower()) and not (looks_generated(value) and not value.islower()):
        return False
    return not is_placeholder(value) and not regex(_LOCATION).match(value)


def mentions_a_secret(value: str) -> bool:
    return bool(regex(_SECRET_WORD).search(value))


def _is_label(value: str, name: str) -> bool:
    """A field's name, a variable's name, a form's rules or a message."""
    if ("|" in value or ":" in value) and regex(_RULES).match(value):
        return True
    if " " in value.strip():
        sentence = not value[0].islower() and not regex(r"[A-Za-z]\d|\d[A-Za-z]").search(value)
        return sentence or bool(regex(r"(?i)\b(?:the|to|for|of|must|not|your)\b").search(value))
    if any(character.isdigit() for character in value):
        return False
    if not value.isascii() and value.isalpha() and not value.islower():
        return True
    own, named = words(value), words(name)
    if not own or not mentions_a_secret(own[-1]):
        return False
    if "".join(named).endswith("".join(own)):
        return True
    # An environment variable, a header or a setting that holds the same kind of thing.
    return own[-1] == named[-1] and bool(
        regex(r"_\w+$|[A-Z]+(?:_[A-Z]+)+$|[Xx]-[A-Za-z-]+$|\w+(?:\.[\w-]+)+$").match(value)
    )
