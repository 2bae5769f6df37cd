"""Secrets that show what they are by their shape, wherever they stand."""

from collections.abc import Iterator

from ctxroute.privacy.secrets.scan import Range, matches_at
from ctxroute.privacy.secrets.values import is_placeholder, looks_generated, looks_invented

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
    ("gl", _START + r"gl(?:pat|dt|rt|ptt|cbt|oas|soat)-[\w-]{20,}(?:\.\w+)*|glsa_\w{32,}"),  # GitLab, Grafana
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

# Places where a password stands. The group is hidden unless it is a placeholder.
_PLACES = (
    ("://", r"""://[^\s/:"'`<>\[]{0,128}+:(?!\d{1,5}[/?#,]|[/\\])([^\s"'`<>/]{1,256}|[\w+/=]{1,128})@(?=[\w\[${%/])"""),
    ("curl ", r"""curl [^\n]{0,300}?(?<= )(?:-u ?|--user[ =])["']?[^\s:"']{1,64}:([^\s"']+)"""),
    ("mysql", r"""mysql\w{0,8} (?:[^\n|;&]{0,200}? )?-p["']?([^\s"']+)"""),
    ("sshpass ", r"""sshpass -p ?["']?([^\s"']+)"""),
    ("IDENTIFIED ", r"""IDENTIFIED (?:WITH \w{1,40} )?BY ["']([^\n"']+)"""),
)
_AUTHORIZATION = (
    r"""(?i)authorization\\?["']?\]?[ \t]{0,20}(?:=>|[:=,])[ \t]{0,20}"""
    r"""(b?\\?["'`])?(?:(basic|bearer|token|bot|apikey|api-key|negotiate|ntlm) +)?([\w+/=.~:-]{6,})"""
)


def find_tokens(text: str, lower: str) -> Iterator[Range]:
    for hint, source in _SHAPES:
        if hint in text:
            yield from (found.span(found.lastindex or 0) for found in matches_at(hint, source, text))
    yield from _placed_passwords(text)
    yield from _authorizations(text, lower)


def _placed_passwords(text: str) -> Iterator[Range]:
    for hint, source in _PLACES:
        for found in matches_at(hint, source, text):
            if not is_placeholder(found[1]) and found[1].lower() not in ("pass", "password"):
                yield found.span(1)
    for found in matches_at("://", r"://([\w-]{20,256})(?::[\w-]{0,20})?@", text):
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
