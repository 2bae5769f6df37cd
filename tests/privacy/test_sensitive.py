import pytest

from ctxroute.privacy.sensitive import is_sensitive

SENSITIVE = """
.env .env.local .env.production.local .env-prod .env.bak .env~ .env.example.com .env.example.local .env.sh prod.env
prod.env.local .envrc .dev.vars .dev.vars.staging env.production server.pem server.key server.key.bak cert.p12 id_rsa
id_ed25519_work .netrc .npmrc .pypirc .pgpass .git-credentials credentials credentials.json service-account.json
app-service_account-key.json client_secret_1.json terraform.tfstate terraform.tfstate.backup prod.tfvars
prod.tfvars.json kubeconfig kubeconfig.yaml secrets.yaml secrets.prod.yml db-secret.yaml .streamlit/secrets.toml
.ssh/config .ssh/tool.py .aws/config .gnupg/a/b .kube/config .docker/config.json .claude/.credentials.json
.claude/settings.local.json .claude.json .git/config
"""
ORDINARY = """
.env.example .env.sample .env.template .env.dist .env.local.example example.env .dev.vars.example secrets.example.yaml
secrets.yaml.example terraform.tfvars.example secrets.py env.py keys.go credentials.ts env.d.ts vite.env.ts bin/env
environment.yml id_rsa.pub secrets.md secrets/store.go .claude/settings.json config.json Makefile keyboard.json key
"""


@pytest.mark.parametrize(("names", "expected"), [(SENSITIVE, True), (ORDINARY, False)], ids=["sensitive", "ordinary"])
@pytest.mark.parametrize("folder", ["", "a/b/", "/home/dev/project/"])
@pytest.mark.parametrize("spell", [str, str.upper])
def test_files_are_known_by_name(names, expected, folder, spell):
    assert [name for name in names.split() if is_sensitive(spell(folder + name)) != expected] == []
