"""Commands that destroy a database, a volume or infrastructure. To cover another tool, add a row to `_TABLE`."""

import re
from collections.abc import Iterator

from ctxroute.guard.rules import Violation
from ctxroute.text.shell import Command, commands_in

MAX_WORDS = 40  # after a runner, among which the program is looked for
MAX_TEXT_CHARS = 20_000

_SQL = (
    r"drop\s+(?:database|schema|table|keyspace|owned)|drop\s+column|truncate\s+(?:table\s+)?[\w\"`]+"
    r"|(?:delete\s+from|update\s+\S+\s+set)\s(?![^;]*\bwhere\b)\S+"
)
_TASK = r"(?:db|database|schema)[:_-](?:\w+:)?(?:reset|drop|wipe|nuke|purge)\S*|(?:reset|drop|wipe|nuke)[:_-]db"
_DELETE = r"delete|destroy|remove|rm"

# For each rule: programs, and what their arguments or their input then hold as whole words. `..` stands for any words.
_TABLE = {
    "destroy-database": {
        "psql pgcli mysql mariadb sqlite3 duckdb sqlcmd cockroach clickhouse clickhouse-client cqlsh snowsql": _SQL,
        "mongo mongosh": r"\S*(?:dropDatabase\(|\.drop\(|\.(?:deleteMany|remove)\(\s*(?:\{\s*\})?\s*\))\S*",
        "redis-cli valkey-cli": r"flushall|flushdb",
        "dropdb": r"\S+",
        "mysqladmin": r"drop",
        "pg_restore": r"--clean|-c",
        "pg_dropcluster pg_resetwal": r"\S+",
        "mongorestore": r"--drop",
        "prisma": rf"migrate reset|--force-reset|--accept-data-loss|{_SQL}",
        "drizzle-kit": r"push\S* .. --force",
        "rails rake": r"db:(?:drop|reset|purge|truncate_all|migrate:reset|schema:load|seed:replant)\S*|VERSION=0",
        "rails": r"runner .. \S*\.(?:destroy|delete)_all",
        "manage.py django-admin": r"flush|reset_db|reset_schema|migrate \w+ zero",
        "alembic flask": r"downgrade base",
        "artisan": r"migrate:(?:fresh|refresh|reset)|db:wipe",
        "console": r"doctrine:(?:database|schema):drop|doctrine:fixtures:load",
        "mix": r"ecto\.(?:drop|reset)",
        "dotnet": r"ef database (?:drop|update 0)",
        "sequelize sequelize-cli": r"db:drop|db:migrate:undo:all",
        "typeorm typeorm-ts-node-commonjs mikro-orm": r"schema:(?:drop|fresh)",
        "knex": r"migrate:rollback .. --all",
        "flyway liquibase": r"clean|drop-?all",
        "diesel sqlx dbmate goose migrate atlas": r"(?:database|db) reset|drop|reset|down -all|schema clean",
        "supabase": rf"db reset|projects delete|stop .. --no-backup|{_SQL}",
        "turso pscale neon neonctl": rf"(?:db|database|branch(?:es)?|projects) (?:{_DELETE})|{_SQL}",
        "wrangler": rf"d1 delete|{_SQL}",
        "heroku": r"pg:reset",
        "firebase": r"firestore:delete|database:remove",
        "bq": rf"rm|{_SQL}",
        "npm pnpm yarn bun make just task": _TASK,
        "mvn mvnw gradle gradlew": r"flyway:?clean|liquibase:?dropAll",
        "python python3 node ruby": r"-[ce] .. \S*(?:drop_all|dropDatabase|flushall|flushdb)\(\S*",
        "curl": r"-X ?DELETE .. \S*:9200/[^\s/]+",
    },
    "destroy-volume": {
        "docker podman docker-compose podman-compose": (
            r"(?:down|system prune) .. (?:-v|--volumes)|volume (?:rm|remove|prune)|system reset"
            r"|compose .. rm .. -[sf]*v[sf]*"
        ),
        "lvremove vgremove": r"\S+",
        "zfs zpool": r"destroy",
    },
    "destroy-infrastructure": {
        "terraform tofu terragrunt": r"(?<!plan )destroy|apply .. -(?:destroy|replace\S*)|state rm|workspace delete",
        "pulumi cdk cdktf vagrant": r"destroy|down|stack rm",
        "serverless sls sst sam amplify": r"remove|delete",
        "kubectl oc": (
            r"delete .. (?:(?:ns|namespaces?|pvc?|persistentvolume\w*|sts|statefulsets?|deploy\w*|crds?"
            r"|secrets?|nodes?)(?:[/,]\S*)?|all|--all|-[fk])"
        ),
        "helm": r"uninstall|delete",
        "kind k3d minikube eksctl kops": r"delete",
        "aws": r"s3 (?:rb|rm|sync .. --delete)|(?:delete|terminate|purge)-(?!message|tag)\S+|schedule-key-deletion",
        "gcloud gsutil az doctl hcloud linode-cli mc": r"delete|delete-batch|rm|rb|rsync .. -d",
        "rclone": r"delete|purge|sync",
        "heroku": r"(?:apps|addons):destroy",
        "fly flyctl": r"destroy|(?:apps?|volumes?|vol) delete",
        "vercel netlify railway": rf"^(?:{_DELETE})|(?:projects?|domains?|volume) (?:{_DELETE})|sites:delete",
        "wrangler": r"^delete|(?:r2 bucket|kv.namespace|pages project) delete",
        "gh glab": r"^repo delete",
        "crontab": r"-r",
    },
}
# Programs that run another, on this machine or elsewhere.
_RUNNERS = frozenset(
    """npx pnpx bunx npm pnpm yarn bun uv uvx poetry pipenv pdm hatch bundle python python3 php node sail dotenv doppler
    op mise direnv nix devbox rtk docker podman docker-compose kubectl ssh heroku fly flyctl railway""".split()
)
_HARMLESS = re.compile(r"(?:^|\s)(?:--dry-?run\S*|--help|help|--pretend|--preview-only|:memory:)(?:\s|$)")
_FOR_TESTS = re.compile(r"(?<![a-z:])(?:test(?:db|ing)?|e2e|scratch)(?![a-z:])", re.IGNORECASE)
_TEST_SETTING = r"\w{0,20}ENV=[\"']?test\b"
_DATABASE_FILE = re.compile(r"/tmp/.*\.(?:db|sqlite3?|duckdb)")
_TEXT_IN_SQL = re.compile(r"(?i:like|values ?\(|[=,]) ?'[^']*'")

_ROWS: dict[str, list[tuple[str, str]]] = {}
for _rule, _rows in _TABLE.items():
    for _programs, _pattern in _rows.items():
        for _program in _programs.split():
            _ROWS.setdefault(_program, []).append((_rule, _pattern))


def destructions(command: Command, script: str) -> Iterator[Violation]:
    for program, arguments, stdin in _invocations(command):
        for rule, pattern in _ROWS.get(program, ()):
            text = _TEXT_IN_SQL.sub("=''", f"{' '.join(arguments)} {stdin}"[:MAX_TEXT_CHARS])
            words = pattern.replace(" .. ", r"(?:\s+\S+){0,12}?\s+")
            found = re.search(rf"(?<![\w:./-])(?:{words})(?![\w:./-])", text, re.IGNORECASE)
            if found and not _HARMLESS.search(" ".join(arguments)) and not _is_for_tests(command, script):
                yield Violation.of(rule, program)


def _is_for_tests(command: Command, script: str) -> bool:
    """Whether what it works on is there to be thrown away, by its name or by the command's environment."""
    names = (word.rpartition("/")[2] for word in command.words if " " not in word)
    start = re.escape(" ".join(command.words[:2]))
    in_environment = re.search(rf"export {_TEST_SETTING}|{_TEST_SETTING}\S* (?:\w+=\S* )*{start}", script)
    return (
        bool(in_environment) or any(map(_FOR_TESTS.search, names)) or any(map(_DATABASE_FILE.fullmatch, command.words))
    )


def _invocations(command: Command) -> Iterator[tuple[str, tuple[str, ...], str]]:
    """Each program that the command may run, with its arguments and the input that the script gives it."""
    stdin = command.stdin if command.has_inline_input else ""
    words = command.words
    for at, word in enumerate(words[: MAX_WORDS if command.program in _RUNNERS else 1]):
        yield word.rpartition("/")[2].partition("@")[0], words[at + 1 :], stdin
        if at and " " in word and (command.program in ("ssh", "heroku") or words[at - 1] in ("-c", "-lc", "-C")):
            for inner in commands_in(word, "/"):
                yield from _invocations(inner) if inner.words != words else ()
