"""The files that hold an application's labels by key, known by their paths."""

import re

_LOCALES = """af ar az be bg bn bs ca cs cy da de el en eo es et eu fa fi fr ga gl he hi hr hu hy id is it ja ka kk km
    ko ku lt lv mk ml mn ms nb ne nl nn no pl pt ro ru si sk sl sq sr sv sw ta te th tl tr uk ur uz vi zh""".split()
_LOCALE = rf"({'|'.join(_LOCALES)})(?:[_-]r?[a-z]{{2}}|[_-](?:han[st]|latn|cyrl|419|(?:in)?formal)){{0,2}}"
_LABELS_IN_PHP = re.compile(rf"(?:^|/)(?:locales?|langs?|languages?|translations?)/{_LOCALE}(?:/.+)?\.php$")
_LABELS_IN_SCRIPTS = re.compile(rf"(?:^|/)(?:locales?|i18n|l10n|translations?|lang(?=/[^/]+$))/{_LOCALE}(?:/.+)?\.\w+$")
_LABELS_AS_DATA = re.compile(
    r"(?:^|/)(?:_?locales?|i18n|intl|l10n|langs?|languages|translations?|messages|res(?=/values-))(?=[/_])"
    rf".*?(?<![a-z]){_LOCALE}(?:/.+)?\.\w+$"
)
_LABEL_FILES = {"php": _LABELS_IN_PHP, "js": _LABELS_IN_SCRIPTS, "ts": _LABELS_IN_SCRIPTS}
_LABEL_FILES |= dict.fromkeys(("json", "yml", "yaml", "toml", "arb", "properties", "xml"), _LABELS_AS_DATA)


def locale_of(path: str) -> str | None:
    """The language of a file that holds labels by key, such as `de` for config/locales/de.yml."""
    pattern = _LABEL_FILES.get(path.rpartition(".")[2])
    found = pattern.search(path.lower()) if pattern else None
    return found[1] if found else "en" if path.endswith("/values/strings.xml") else None
