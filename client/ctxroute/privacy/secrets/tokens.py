"""Secrets that show what they are by their shape, wherever they stand."""

from collections.abc import Iterator

from ctxroute.privacy.secrets.scan import Range, matches_at, regex
from ctxroute.privacy.secrets.values import looks_generated

# The start of a word, which may follow an escaped line break or a percent-encoded character.
_START = r"(?:(?<![A-Za-z0-9])|(?<=\\[nrt])|(?<=%[0-9A-F]{2}))"

# A substring to look for, and what must match from there. The secret is the group, or else the whole match.
_SHAPES = (
    ("AKIA", r"AKIA[A-Z0-9]{16,}"),  # AWS
    ("ASIA", _START + r"ASIA[A-Z0-9]{16}\b"),
    ("AIza", r"AIza[\w-]{30,}"),  # Google
    ("GOCSPX-", r"GOCSPX-[\w-]{20,}"),
    ("ya29.", r"ya29\.[\w.-]{20,}"),
    ("gh", r"gh[pousr]_[A-Za-z0-9]{20,}"),  # GitHub
    ("github_pat_", r"github_pat_\w{30,}"),
    ("gl", r"(?<![a-z]{2})gl(?:pat|dt|rt|ptt|cbt|oas|soat)-[\w-]{20,}(?:\.\w+)*|glsa_\w{32,}"),  # GitLab, Grafana
    ("xox", r"xox[a-z][-.][\w.-]{10,}"),  # Slack
    ("xapp-", r"xapp-\d-[\w-]{10,}"),
    ("k_live_", r"(?<=[sr])k_live_([A-Za-z0-9]{10,})"),  # Stripe
    ("k_test_", r"(?<=[sr])k_test_([A-Za-z0-9]{16,})"),
    ("whsec_", r"whsec_[A-Za-z0-9+/=]{20,}"),
    # Anthropic, OpenAI and their likes. Without a digit or a capital it is more likely a CSS class.
    ("sk-", _START + r"sk-(?:(?:ant|proj|svcacct|admin|or)-|(?=[\w-]{0,40}[A-Z0-9]\w{6})|(?=\w{32}))[\w-]{20,}"),
    ("gsk_", r"gsk_[A-Za-z0-9]{40,}"),  # Groq
    ("xai-", r"xai-[A-Za-z0-9]{40,}"),
    ("hf_", _START + r"hf_[A-Za-z0-9]{30,}"),  # Hugging Face
    ("npm_", r"npm_[A-Za-z0-9]{30,}"),
    ("pypi-", r"pypi-Ag[\w-]{30,}"),
    ("rubygems_", r"rubygems_[a-f0-9]{48,}"),
    ("dckr_", r"dckr_[po]at_[\w-]{20,}"),  # Docker Hub
    ("SG.", r"SG\.[\w-]{16,64}\.[\w-]{16,}"),  # SendGrid
    ("shp", r"shp(?:at|ca|pa|ss)_[a-fA-F0-9]{32,}"),  # Shopify
    ("_v1_", r"(?<=do[opr])_v1_([a-f0-9]{64,})"),  # DigitalOcean
    ("dapi", _START + r"dapi[a-f0-9]{32,}"),  # Databricks
    ("hvs.", r"hvs\.[\w-]{24,}"),  # Vault
    ("lin_api_", r"lin_api_[A-Za-z0-9]{32,}"),  # Linear
    ("ATATT", r"ATATT[\w=-]{40,}"),  # Atlassian
    ("AGE-", r"AGE-SECRET-KEY-1[A-Z0-9]{40,}"),
    ("Q~", r"(?<=\d)Q~([\w~.-]{31,})"),  # Microsoft Entra
    (":AA", r"(?<=\d{8}):(AA[\w-]{32,})"),  # Telegram
    ("eyJ", _START + r"eyJ[\w-]{8,512}+\.[\w-]*(?:\.[\w-]+)+"),  # JWT
    ("LS0tLS1CRUdJTi", r"LS0tLS1CRUdJTi[A-Za-z0-9+/=]{40,}"),  # A PEM file in base64
    ("hooks.slack.com/", r"hooks\.slack\.com/(?:services|workflows|triggers)/([\w/]{20,})"),
    ("/webhook", r"/webhooks/\d{15,20}/([\w-]{30,})|/webhookb2/([\w@/-]{30,})"),  # Discord, Teams
    ("sig=", r"(?<=[?&;])sig=([\w%+/=-]{20,})"),  # Azure shared access
    ("Signature=", r"Signature=([\w%+/=-]{26,})"),  # AWS and Google signed links
)
_SHORTEST = b"x" * 18

# A hash has one letter case, and `pk` and `pub` mark a public key.
_PREFIXED = (
    r"(?<![\w+/-])(?!pk|pub)(?:[a-z]{2,10}[_-]){1,2}(?=\w{0,32}[A-Z])(?=\w{0,32}[a-z])([A-Za-z0-9]{32,}+)(?![\w+/=-])"
)

# Tables for `bytes.translate`. One turns letters and digits into `x`, and one all but a token's characters into spaces.
_LETTERS = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
_ALPHANUMERICS = bytes.maketrans(_LETTERS, b"x" * len(_LETTERS))
_TOKEN_CHARACTERS = bytes(b" x"[code in b"x_-./:=+%~@"] for code in _ALPHANUMERICS[:128]).ljust(256)


def find_tokens(text: str) -> Iterator[Range]:
    """Tokens of a known shape, and those with any vendor's prefix before a long random part."""
    if len(text) < len(_SHORTEST):
        return
    encoded = text.encode("ascii", "replace")
    # Most text is short words, which hold no token.
    long_words = " ".join(_long_words(text, encoded.translate(_TOKEN_CHARACTERS)))
    if not long_words:
        return
    for hint, source in _SHAPES:
        if hint in long_words:
            yield from (found.span(found.lastindex or 0) for found in matches_at(hint, source, text))
    if b"_" + b"x" * 32 in long_words.replace("-", "_").encode().translate(_ALPHANUMERICS):
        yield from (found.span() for found in regex(_PREFIXED).finditer(text) if looks_generated(found[1]))


def _long_words(text: str, mask: bytes) -> Iterator[str]:
    """The long runs of a token's characters, which `mask` shows as `x`."""
    start = mask.find(_SHORTEST)
    while start >= 0:
        end = mask.find(b" ", start)
        if end < 0:
            end = len(mask)
        yield text[start:end]
        start = mask.find(_SHORTEST, end)
