"""Files that hold credentials, known by their names alone."""

from ctxroute.repo.file_types import Content, file_type

_FOLDERS = frozenset({".aws", ".gnupg", ".kube", ".password-store", ".secrets", ".ssh"})
_PATHS = (
    "/.azure/msal_token_cache.json",
    "/.codex/auth.json",
    "/.composer/auth.json",
    "/.config/gh/hosts.yml",
    "/.config/hub",
    "/.docker/config.json",
    "/.git/config",
    "/.m2/settings.xml",
    "/etc/shadow",
    "/huggingface/token",
)
_NAMES = frozenset(
    """
    .authinfo .boto .claude.json .dockercfg .dockerconfigjson .envrc .flaskenv .git-credentials .htdigest .htpasswd
    .my.cnf .mylogin.cnf .netrc .npmrc .pgpass .pypirc .s3cfg .terraformrc .vault-pass .vault-token .vault_pass
    .vault_pass.txt .bash_history .mysql_history .psql_history .python_history .zsh_history _netrc htpasswd
    key.json key.properties keystore.properties local.settings.json pgpass.conf rclone.conf settings.local.json
    token.json token.pickle .credentials env.dev env.development env.local env.prod env.production env.staging
    """.split()
)
_EXTENSIONS = frozenset(
    """
    env gpg jceks jks kdb kdbx key keychain keychain-db keyring keystore keytab kubeconfig ovpn p12 p8 pem pfx pgp pk8
    pkcs12 pkcs8 ppk publishsettings secret secrets snk tfstate tfvars
    """.split()
)
# Under these extensions a name such as `secrets` is the secrets themselves, not code or prose about them.
_DATA = frozenset({"", "cfg", "conf", "csv", "ini", "json", "properties", "toml", "txt", "xml", "yaml", "yml"})
_DATA_ENDINGS = (
    *("credentials", "secrets", "secret", "passwords", "kubeconfig", ".tfvars", ".tfstate", "accesskeys"),
    *("api_key", "api_keys", "api-key", "apikey", "private_key", "private-key", "privatekey", "secret_key"),
)
_GOOGLE_KEYS = ("service-account", "service_account", "serviceaccount", "client_secret", "firebase-adminsdk")
_SSH_KEYS = ("id_rsa", "id_dsa", "id_ecdsa", "id_ed25519", "ssh_host_")
_ENV_STARTS = (".env.", ".env-", ".env_", ".envrc.", ".dev.vars")
_TEMPLATES = frozenset({"dist", "example", "examples", "sample", "template", "tmpl", "tpl"})
_MAY_BE_SETTINGS = (None, "bash", "dart", "elixir", "hcl", "lua", "notebook", "sql", "template")
_COPIES = frozenset({"backup", "bak", "local", "old", "orig", "save", "swp", "tmp"})


def is_sensitive(path: str) -> bool:
    """Whether a file must never be shown. `path` is absolute or relative, with forward slashes."""
    path = "/" + path.lower()
    if "/." in path and _in_sensitive_folder(path):
        return True
    name = path[path.rfind("/") + 1 :]
    if _is_source(name) and not name.startswith(_ENV_STARTS):
        return False
    return path.endswith(_PATHS) or _is_sensitive_name(name.strip("~#"))


def _is_source(name: str) -> bool:
    """Whether it is code or prose about secrets. A shell script or a text file may well be the secrets themselves."""
    found = file_type(name)
    if found.content == Content.CODE:
        return found.language not in _MAY_BE_SETTINGS
    return found.content == Content.PROSE and not name.endswith(".txt")


def _in_sensitive_folder(path: str) -> bool:
    return not _FOLDERS.isdisjoint(path.split("/")[:-1]) or "/.config/gcloud/" in path


def _is_sensitive_name(name: str) -> bool:
    if name.startswith(_ENV_STARTS):
        return not _is_template(name)
    stem, extension = _split(name)
    while extension in _COPIES and stem and name not in _NAMES:
        name = stem
        stem, extension = _split(name)
    if extension == "env" or ".env." in name:
        return not _is_template(name)
    if name in _NAMES or extension in _EXTENSIONS:
        return True
    if name.startswith(_SSH_KEYS):
        return extension != "pub" and extension not in _TEMPLATES
    if extension == "json" and any(word in stem for word in _GOOGLE_KEYS):
        return not _is_template(name)
    return extension in _DATA and _names_secrets(stem)


def _names_secrets(stem: str) -> bool:
    named = stem.endswith(_DATA_ENDINGS) or stem.startswith(("secrets.", "credentials.", "kubeconfig"))
    return named and not _is_template(stem)


def _split(name: str) -> tuple[str, str]:
    stem, dot, extension = name.rpartition(".")
    return (stem, extension) if dot else (name, "")


def _is_template(name: str) -> bool:
    words = name.replace("-", ".").replace("_", ".").split(".")
    # In `.env.example.com` the word belongs to a host's name.
    return words[-1] in _TEMPLATES or (len(words) > 1 and words[-2] in _TEMPLATES and words[-1] in _DATA | {"env"})
