import base64
import random
import time

import pytest

from ctxroute.privacy.redact import redact, redact_lines

HIDDEN = "[REDACTED]"
RANDOM = "q7Zr2Lk9" + "Xw4Tb8Nc" + "1Vm6Hs3D" + "p5Gy0Jf2" + "Ue8Ra4Kz"
HEX = "9f3a61c0" + "7be24d58" + "a1c9e07f" + "36b8d2e4"

# Built from pieces, so that secret scanners do not flag this file.
TOKENS = [
    "AKI" + "A" + RANDOM[:16].upper(),
    "AIz" + "a" + RANDOM[:35],
    "GOC" + "SPX-" + RANDOM[:28],
    "gh" + "p_" + RANDOM[:36],
    "gh" + "p_" + "a" * 36,
    "github" + "_pat_" + RANDOM + "_" + RANDOM,
    "gl" + "pat-" + RANDOM[:20],
    "xo" + "xb-1234567890-" + RANDOM[:24],
    "sk" + "_live_" + RANDOM[:24],
    "wh" + "sec_" + RANDOM[:32],
    "sk" + "-ant-api03-" + RANDOM,
    "sk" + "-proj-" + RANDOM,
    "sk" + "-" + RANDOM,
    "vendor" + "_live_" + RANDOM,
    "np" + "m_" + RANDOM[:36],
    "py" + "pi-AgEIcHlwaS5vcmc" + RANDOM,
    "h" + "f_" + RANDOM[:34],
    "S" + "G." + RANDOM[:22] + "." + RANDOM,
    "ey" + "JhbGciOiJIUzI1NiJ9." + "ey" + "JzdWIiOiIxIn0." + RANDOM,
    "https://hooks.sl" + "ack.com/services/T0123/B0456/" + RANDOM[:24],
    "https://disc" + "ord.com/api/webhooks/123456789012345678/" + RANDOM,
    "https://a.blob.core.windows.net/c?sv=1&si" + "g=" + RANDOM,
]

# The secret stands between « and ».
SECRETS = {
    "": [
        "postgres://app:«hunter2»@db/app",
        "redis://:«p@ss:w0rd»@cache:6379/0",
        f"https://«{HEX}»@errors.example.com/1",
        "amqp://app:«ab/cd+ef»@mq",
        "app:«hunter2»@tcp(db:3306)/app",
        "Server=db;User Id=sa;Password=«swordfish»;Encrypt=true",
        f"AccountName=a;AccountKey=«{RANDOM}==»;EndpointSuffix=x",
        "GET /a?user=b&password=«swordfish»&next=1",
        "GET /a?access_token=«abc123» HTTP/1.1",
        "Authorization: Basic «dXNlcjpwYXNz»",
        f"curl -H 'Authorization: Bearer «{HEX}»' localhost",
        f"X-Api-Key: «{HEX}»",
        "curl -u admin:«swordfish» localhost",
        "mysql -u root -p«swordfish» app",
        "run --password=«swordfish» --verbose",
        "run --password «hunter22» --verbose",
        "PGPASSWORD=«swordfish» psql",
        "login failed user=bob password=«swordfish» attempt=2",
        "my password is «hunter22» and it fails",
        "password: «swordfish»",
        "İİİİ password = '«swordfish»'",
        '{"body": "{\\"password\\": \\"«swordfish»\\"}"}',
        "CREATE USER a IDENTIFIED BY '«swordfish»';",
        "ALTER ROLE a WITH PASSWORD '«swordfish»';",
    ],
    "a.yaml": [
        "db:\n  password: «swordfish» # rotate\n  port: 5432",
        "password: «correct horse battery staple»",
        "password: «123456»\r\nuser: a\r\n",
        "password: &shared «swordfish»",
        "POSTGRES_PASSWORD: «postgres»",
        "environment:\n  - DB_PASSWORD=«swordfish»\n  - PORT=1",
        "password: ${DB_PASSWORD:-«swordfish»}",
        "- name: DB_PASSWORD\n  value: «swordfish»\n- name: PORT\n  value: '5432'",
        '- name: API_TOKEN\n  value: "«swordfish»"',
        "db: {user: a, password: «hunter22», port: 1}",
        "- name: DB_PASSWORD\n  value: |\n    «swordfish»\n- name: PORT",
        "password: «" + "long" * 200 + "»",
        "password:\n  «swordfish»\nuser: a",
        'password:\n  "«swordfish»"\nuser: a',
        "a:\n  secret: |\n" + "    «line: one»\n\n" * 150 + "  user: a",
        "api_keys:\n  - «abc123def»\n  - «ghi456jkl»\nuser: a",
        "kind: Secret\ndata:\n" + "  url: «aHR0cA==»\n" * 20 + "---\nkind: ConfigMap\ndata:\n  url: plain",
        "data:\n" + "  url: «aHR0cA==»\n" * 20 + "kind: Secret\n",
    ],
    "a.json": [
        '{"user":"a","password":"«sword\\"fish»","port":1}',
        '{\n  "clientSecret":\n    "«swordfish»"\n}',
        f'{{"name": "MAPS_KEY", "value": "«{RANDOM}»"}}',
        '{"name": "DB_PASSWORD", "value": "«swordfish»"}',
        f'{{"key": "«{RANDOM}»"}}',
    ],
    "a.toml": ['api_key = "«swordfish»"', 'password = """\n' + "«sword»\n" * 30 + '"""\nuser = "a"'],
    "a.ini": ["password = «sword;fish»", f"aws_secret_access_key={'«' + RANDOM}»"],
    "a.properties": ["spring.datasource.password=«swordfish»", "jwt.secret: «my-jwt-secret»"],
    "redis.conf": ["requirepass «swordfish»"],
    ".env.example": ["STRIPE_TOKEN=«swordfish»"],
    "a.xml": [
        "<password>«swordfish»</password>",
        "<password>\n  «swordfish»\n</password>",
        '<add key="ApiKey" value="«swordfish»"/>',
        '<db user="a" password="«swordfish»"/>',
    ],
    "a.sh": ["export DB_PASSWORD=«swordfish»; run", "DB_PASS='«sword fish»' run", "login --password «swordfish»"],
    "Dockerfile": ["ENV DB_PASSWORD «swordfish»", "ENV A=1 API_KEY=«swordfish» B=2", "ARG NPM_TOKEN=«swordfish»"],
    "a.py": [
        'SECRET_KEY = "«django-insecure-$(a#b%(=c9»"',
        'SECRET_KEY = (\n    "«sword»"\n    "«fish»"\n)',
        'password: str = "«swordfish»"',
        'connect(user="a", password="«swordfish»")',
        'config["SECRET_KEY"] = b"«swordfish»"',
        'os.getenv("API_KEY", "«literal»")',
        'os.environ.get("API_KEY") or "«literal»"',
        'token = "«abc123def456»"',
        'if password == "«hunter22»":',
        'DSN = "host=db password=«swordfish» port=1"',
        'API_KEYS = ["«abc123def»", "«ghi456jkl»"]',
    ],
    "a.ts": ['{ password: "«hunter2»" }', "process.env.JWT_SECRET || '«swordfish»'", "const apiKey = `«swordfish»`"],
    "a.go": ['password := "«swordfish»"', 'var jwtSecret = []byte("«swordfish»")', 'var apiKey string = "«swordfish»"'],
    "a.rs": ['const API_KEY: &str = "«swordfish»";'],
    "a.rb": [":password => '«swordfish»'"],
    "a.php": ["define('DB_PASSWORD', '«swordfish»');", "$password = '«swordfish»';"],
    "a.java": ['source.setPassword("«swordfish»");', 'String PASSWORD =\n    "«swordfish»";'],
    "a.c": ['#define WIFI_PASSWORD "«swordfish»"', 'char password[] = "«swordfish»";'],
}

CODE = [
    'password = request.POST["password"]',
    "token = lexer.next()",
    'token_type = "bearer"',
    'PASSWORD_FIELD = "password"',
    'INVALID_PASSWORD = "invalid_password"',
    'ENV_API_KEY = "OPENAI_API_KEY"',
    "password: str",
    "def login(password: str, token: str | None = None):",
    "connect(password=password, api_key=settings.API_KEY)",
    'password = input("Password: ") + "x"',
    'url = "/a?password=" + password + "&b=1"',
    'url = f"postgres://{user}:{password}@{host}"',
    'url = "http://localhost:8080/@scope/name"',
    'headers = {"Authorization": f"Bearer {token}"}',
    'fields = ("password", "username")',
    'type = hidden ? "password" : "email"',
    'labels = {"password": "Enter your password"}',
    'os.getenv("API_KEY", "")',
    'if token == "identifier":',
    'if not password:\n    raise ValueError("empty")',
    'key = "user_id"',
    'password = ""',
    f'commit = "{HEX}{HEX[:8]}"',
    'name = "task-runner-with-a-rather-long-name-2024"',
    'pem.replace("-----BEGIN PRIV" + "ATE KEY-----", "")\n   .replace("-----END PRIV" + "ATE KEY-----", "")'.replace(
        '" + "', ""
    ),
    "# The password is checked first, and the token: it expires.",
]
HARMLESS = [
    *((path, text) for text in CODE for path in ("a.py", "")),
    ("a.py", "login(password=password1)"),
    ("a.yaml", "password: ${DB_PASSWORD}"),
    ("a.yaml", "token: ${{ secrets.GITHUB_TOKEN }}"),
    ("a.yaml", 'password: "{{ vault_password }}"'),
    ("a.yaml", "password: !Ref DatabasePassword"),
    ("a.yaml", "password:\n  type: string\n  minLength: 8"),
    ("a.yaml", "password:\nuser: somebody"),
    ("a.yaml", "secrets:\n  - db_password"),
    ("a.yaml", "permissions:\n  id-token: write"),
    ("a.yaml", "- name: DB_PASSWORD\n  valueFrom:\n    secretKeyRef:\n      name: db\n      key: password"),
    ("a.yaml", "private_key: /etc/ssl/server.key"),
    ("a.ini", "password =\nuser = somebody"),
    ("a.sh", 'run --password="$DB_PASSWORD" --token=$TOKEN'),
    ("a.sh", "PASSWORD=$(cat file)"),
    ("a.sh", "echo ${PASSWORD:?is not set}"),
    ("a.json", '{"jsonwebtoken": "^9.0.2", "js-tokens": "4.0.0-beta1"}'),
    ("a.md", "Use `--password=PASSWORD` or `--token <token>`."),
]


def key_lines(count=25, kind="RSA PRIVATE KEY"):
    body = base64.b64encode(random.Random(count).randbytes(48 * count + 4)).decode()
    return [
        f"-----BEGIN {kind}-----",
        *(f"«{body[i : i + 64]}»" for i in range(0, len(body), 64)),
        f"-----END {kind}-----",
    ]


KEYS = [
    ("a.txt", "\n".join(key_lines())),
    ("a.txt", "\r\n".join(key_lines(kind="OPENSSH PRIVATE KEY"))),
    ("a.txt", "\n".join(key_lines()[:-1])),
    ("a.md", "\n".join(key_lines(300, "PGP PRIVATE KEY BLOCK")).replace("\n", "\nVersion: 2\n\n", 1)),
    ("a.json", '{"private_key": "' + "\\n".join(key_lines()) + '\\n", "user": "a"}'),
    ("a.py", 'KEY = """' + "\n".join(key_lines()) + '"""\nuser = "a"'),
    ("a.py", "\n".join("# " + line for line in key_lines())),
    ("a.java", "String pem =\n" + " +\n".join(f'    "{line}\\n"' for line in key_lines()) + ";\nrun();"),
    ("a.yaml", "tls:\n  private_key: |\n" + "".join(f"    {line}\n" for line in key_lines()) + "  port: 1"),
]
MARKED = [*((path, text) for path, texts in SECRETS.items() for text in texts), *KEYS]


def plain_and_redacted(marked):
    pieces = marked.replace("»", "«").split("«")
    return "".join(pieces), HIDDEN.join(pieces[::2])


def short(value):
    return value[:50]


@pytest.mark.parametrize("token", TOKENS, ids=range(len(TOKENS)))
@pytest.mark.parametrize("frame", ["{}", 'call("{}")', "line\\n{} next"])
def test_tokens_are_known_by_their_shape(token, frame):
    result = redact(frame.format(token), "a.py")
    assert HIDDEN in result
    assert token[-20:] not in result


@pytest.mark.parametrize(("path", "marked"), MARKED, ids=short)
def test_just_the_secret_is_replaced(path, marked):
    text, expected = plain_and_redacted(marked)
    assert redact(text, path) == expected
    assert redact(expected, path) == expected


@pytest.mark.parametrize(("path", "marked"), [case for case in MARKED if "\n" in case[1]], ids=short)
@pytest.mark.parametrize("keep_ends", [False, True])
def test_an_excerpt_may_start_and_end_anywhere(path, marked, keep_ends):
    lines, expected = (text.splitlines(keep_ends) for text in plain_and_redacted(marked))
    for first in range(1, len(lines) + 1):
        for last in (first, first + 3):
            assert redact_lines(lines, first, last, path) == expected[first - 1 : last], first


@pytest.mark.parametrize(("path", "text"), HARMLESS, ids=short)
def test_ordinary_text_is_untouched(path, text):
    assert redact(text, path) == text


def test_output_that_starts_inside_a_key():
    text, expected = plain_and_redacted("\n".join(key_lines()[5:]))
    assert redact(text) == expected


@pytest.mark.parametrize(("first", "last", "expected"), [(0, 1, ["a"]), (2, 9, ["b"]), (3, 4, []), (2, 1, [])])
def test_ranges_are_clipped_to_the_file(first, last, expected):
    assert redact_lines(["a", "b"], first, last, "a.py") == expected


FRAGMENTS = [
    *("password", "token", "key", "SECRET_KEY", "Authorization: ", "Bearer ", "value", "eyJ", "sk-", "://", "curl "),
    *("mysql ", "@tcp(", "-----BEGIN PRIV" + "ATE KEY-----", "-----END PRIV" + "ATE KEY-----", "kind: Secret\n"),
    *("data:\n", '"""', "${", "\\n", "\r\n", "\u2028", "\ud800", "İ", "abc123", RANDOM, "    ", " = ", ": "),
    *('"password",', "a,password\n", "default", "<name>", "</a>", " -p ", "login(", "root", "echo ", " as the "),
    *("insert into a (password) values ", '"data": {', "|---|\n", *"\t)]{}*;"),
    *"\n\f\"'`\\:=|<>([,-@/#?&;. a",
]
PATHS = ["", "a.py", "a.yaml", "a.sh", "a.ini"]


def test_any_text_keeps_its_lines():
    chance = random.Random(1)
    for _ in range(4000):
        text, path = "".join(chance.choices(FRAGMENTS, k=chance.randint(1, 30))), chance.choice(PATHS)
        assert len(redact(text, path).splitlines()) == len(text.splitlines()), text
        lines = text.split("\n")
        assert len(redact_lines(lines, 2, len(lines), path)) == len(lines) - 1, text


def seconds(text, path):
    start = time.process_time()
    redact(text, path)
    return time.process_time() - start


def test_hostile_text_takes_linear_time():
    chance = random.Random(2)
    for _ in range(150):
        lead, unit = ("".join(chance.choices(FRAGMENTS, k=chance.randint(1, 3))) for _ in range(2))
        text, path = lead + unit * (60_000 // len(unit)), chance.choice(PATHS)
        assert seconds(text, path) < 1, (lead, unit, path)


@pytest.mark.parametrize(
    "unit",
    ["a,password\na,b,password\n", '"password",xvalue:', "password abc1234.py ", "password,", "echo password ", " -p"],
)
def test_crowded_names_take_linear_time(unit):
    assert seconds(unit * (60_000 // len(unit)), "") < 1
