"""One made-up password in many syntaxes. The cases are model-written."""

import pytest

from ctxroute.privacy.redact import redact, redact_lines

HIDDEN = "[REDACTED]"
# The password stands at §.
INVENTED = ["Tr0ub4" + "dor3x", "hunter" + "2024", "q7Zr2Lk9" + "Xw4Tb8Nc" + "1Vm6Hs3D"]

# Syntaxes that leave no doubt, where a plain word is hidden too.
CERTAIN = [
    ("a.plist", "<key>Password</key><string>§</string>"),
    ("a.plist", "<key>Password</key>\n<string>§</string>\n<key>User</key>\n<string>admin</string>"),
    ("a.xml", "<name>db.password</name><value>§</value>"),
    ("a.xml", "<property>\n <name>db.password</name>\n <value>§</value>\n</property>"),
    ("a.xml", "<string>https://example.com/v1?apikey=§</string>"),
    ("a.json", '{"kind":"Secret","metadata":{"name":"db"},"data":{"url":"§","b":"§"},"type":"Opaque"}'),
    ("a.json", '{\n  "data": {\n' + '    "url": "§",\n' * 30 + '    "b": "§"\n  },\n  "kind": "Secret"\n}'),
    ("a.tf", 'variable "db_password" { default = "§" }'),
    ("a.tf", 'variable "db_password" {\n' + "  # a remark\n" * 12 + '  type = string\n  default = "§"\n}'),
    ("", "aws configure set aws_secret_access_key §"),
    ("a.md", "**Password:** `§`"),
    ("a.csv", "user,password,role\n" + "ann,§,admin\n" * 300),
    ("a.py", 'requests.get(url, auth=("admin", "§"))'),
    ("", "docker login -u ann -p § registry.example.com"),
    ("", "docker login -p §"),
    ("", "redis-cli -h cache -a § ping"),
]

# Syntaxes in which a value is hidden at least if it looks like a credential.
LIKELY = [
    ("", "use api key §"),
    ("", "the password for the staging database is §, try again"),
    ("", "log in with § as the password"),
    ("", "I changed the admin password to §."),
    ("", "here's my token: §"),
    ("", "Passwort: §"),
    ("", "credentials are admin / §"),
    ("a.md", "| Service | User | Password |\n|---|---|---|\n" + "| db | root | § |\n" * 30),
    ("a.md", "| API key | `§` |"),
    ("a.md", "- *Client secret* - §"),
    ("a.md", "### Password\n\n```\n§\n```"),
    ("a.rst", ":password: ``§``"),
    ("a.html", "<tr><td>Password</td><td><code>§</code></td></tr>"),
    ("a.html", '<input type="password" id="p" value="§">'),
    ("a.html", '<meta name="api-key" content="§">'),
    ("a.xml", '<entry key="db.password">§</entry>'),
    ("a.xml", '<string name="maps_api_key" translatable="false">§</string>'),
    ("a.xml", '<wsse:Password Type="PasswordText">§</wsse:Password>'),
    ("a.xml", '<property value="§" name="password"/>'),
    ("a.xml", "<param-name>dbPassword</param-name>\n<param-value>§</param-value>"),
    ("a.config", '<setting name="SmtpPassword" serializeAs="String">\n  <value>§</value>\n</setting>'),
    ("a.json", '{"ParameterKey": "DBPassword", "ParameterValue": "§"}'),
    ("a.json", '"adminPassword": {\n  "type": "securestring",\n  "defaultValue": "§"\n}'),
    ("a.json", '{"key": "api_key", "type": "secret", "enabled": true, "value": "§"}'),
    ("a.json", '"args": ["--user", "ann", "--password", "§"]'),
    ("a.yaml", "DBPassword:\n  Type: String\n  NoEcho: true\n  Default: §\nPort:\n  Default: abc1234"),
    ("a.yaml", "args:\n  - --password\n  - §\n  - --verbose"),
    ("a.yaml", "- value: §\n  name: DB_PASSWORD"),
    ("a.yaml", 'command: ["redis-server", "--requirepass", "§"]'),
    ("a.yaml", "kind: Secret\nstringData: {url: §}"),
    ("a.tsv", "name\tapi_key\n" + "ann\t§\n" * 20),
    ("a.csv", '"User name";"Secret access key"\r\n"Doe; Ann";"§"\r\n'),
    ("", " id | password\n----+---------\n  1 | §\n(1 row)"),
    ("a.sql", "INSERT INTO users (name, password, role) VALUES ('ann', '§', 'admin');"),
    ("a.sql", "INSERT INTO users (id, password) VALUES\n" + "  (1, '§'),\n" * 30 + "  (2, '§');"),
    ("a.sql", "CREATE LOGIN app WITH PASSWORD = N'§';"),
    ("a.py", 'parser.add_argument("--password", help="of the database", default="§")'),
    ("a.py", 'password: SecretStr = SecretStr("§")'),
    ("a.py", 'smtp.login("ann@example.com", "§")'),
    ("a.py", 'HTTPBasicAuth(\n    user,\n    "§",\n)'),
    ("a.py", "# the root password is §"),
    ("a.java", 'DriverManager.getConnection(url, "root", "§");'),
    ("a.java", '@Value("${db.password:§}")'),
    ("a.kt", 'val password = Secret.of("§")'),
    ("a.cs", 'new NetworkCredential("ann", "§");'),
    ("a.cs", 'public string Password { get; set; } = "§";'),
    ("a.go", 'req.SetBasicAuth("ann", "§")'),
    ("a.go", 'flag.String("password", "§", "of the database")'),
    ("a.rs", 'let api_key = String::from("§");'),
    ("a.ts", "await page.fill('#password', '§');"),
    ("a.js", "cy.get('[name=password]').type('§')"),
    ("a.js", "const options = { auth: 'ann:§' }"),
    ("a.clj", '{:user "ann" :password "§"}'),
    ("a.gradle", "storePassword '§'"),
    ("a.r", 'password <- "§"'),
    ("a.ps1", '$p = ConvertTo-SecureString "§" -AsPlainText -Force'),
    ("a.sh", "echo § | docker login --username ann --password-stdin"),
    ("a.sh", "mongosh --host db \\\n  -u root \\\n  -p § admin"),
    ("", "sqlcmd -S db -U sa -P '§'"),
    ("", "ldapsearch -x -D cn=admin -w § uid=ann"),
    ("", "keytool -list -storepass § -keystore a.jks"),
    ("", "openssl pkcs12 -export -passout pass:§"),
    ("", "htpasswd -bc users ann §"),
    ("", "gh secret set API_KEY --body §"),
    ("", "npm config set //registry.example.com/:_authToken §"),
    ("", 'dotnet user-secrets set "Db:Password" "§"'),
    ("", "machine example.com login ann password §"),
    ("", "echo 'root:§' | chpasswd"),
    ("", "vault login §"),
    ("", "my openai key is § please add it to the config"),
    ("", "ssh in as deploy, pw §"),
    ("", "login: admin, pass: §"),
    ("", "set the DB password to '§' and restart"),
    ("", "try again with the token §"),
    ("", "user admin password §"),
    ("", "kubectl create secret generic db --from-literal=password=§"),
    ("", "helm install a b --set auth.rootPassword=§"),
    ("", "az login --service-principal -u app -p § --tenant t"),
    ("", "smbclient //h/s -U ann%§"),
    ("", "http -a ann:§ example.com"),
    ("", "wget --http-password § http://h"),
    ("", "nmcli dev wifi connect home password §"),
    ("", "redis-cli AUTH §"),
    ("", "curl -d 'user=a&passwd=§' h"),
    ("", "curl -H 'Cookie: session_token=§' h"),
    ("", "java -Ddb.password=§ -jar a.jar"),
    ("a.ex", 'config :app, Repo, password: "§"'),
    ("a.erl", '{password, "§"}'),
    ("a.erl", '{password, <<"§">>}'),
    ("a.lua", "local password = [[§]]"),
    ("a.pl", "my %c = (password => q{§});"),
    ("a.el", '(setq smtp-password "§")'),
    ("a.nix", 'services.db.password = "§";'),
    ("a.vb", 'Dim password As String = "§"'),
    ("a.swift", 'static let apiKey: String = "§"'),
    ("a.cpp", 'std::string password{"§"};'),
    ("a.cpp", 'const std::string kApiKey("§");'),
    ("a.cmake", 'set(API_KEY "§")'),
    ("a.dart", "String.fromEnvironment('API_KEY', defaultValue: '§')"),
    ("a.php", "new PDO($dsn, 'root', '§');"),
    ("a.php", "mysqli_connect('localhost', 'root', '§', 'db');"),
    ("a.php", "'password' => env('DB_PASSWORD', '§'),"),
    ("a.rb", 'ENV.fetch("API_KEY") { "§" }'),
    ("a.rb", 'fill_in "Password", with: "§"'),
    ("a.py", 'password = "§" if dev else None'),
    ("a.js", 'const password = dev ? "§" : process.env.P'),
    ("a.tsx", '<Map apiKey={"§"} />'),
    ("a.bicep", "param adminPassword string = '§'"),
    ("a.feature", 'When I log in with password "§"'),
    ("a.tex", "\\newcommand{\\password}{§}"),
    ("a.yaml", "password: !!str §"),
    ("a.yaml", "- { name: DB_PASSWORD, value: § }"),
    ("a.toml", '[db.password]\nvalue = "§"'),
    ("a.conf", "proxy_set_header X-Api-Key §;"),
    ("a.conf", 'psk="§"'),
    ("a.conf", "  user admin insecure-password §"),
    ("a.csv", "key,value\npassword,§\nuser,admin"),
    ("a.xml", '<Field Name="Password"><![CDATA[§]]></Field>'),
    ("a.html", "<dt>Password</dt>\n<dd>§</dd>"),
    ("a.md", "Password (staging): §"),
    ("a.ipynb", '"api_key = \\"§\\"\\n",'),
    ("a.java", 'props.put(Context.SECURITY_CREDENTIALS, "§");'),
    ("a.go", 'smtp.PlainAuth("", "ann", "§", "host")'),
    ("a.yaml", "- name: MAPS_TOKEN\n  description: of the maps\n  value: §"),
    ("a.csv", ",user,password\n0,ann,§\n0,ann,§\n0,ann,§\n"),
]

HARMLESS = [
    ("a.md", "Make a webhook token: `openssl rand -hex 32`. Its secret: `CI_METRICS_TOKEN`."),
    ("a.md", "| Auth | Web3Auth |\n\nThe private key (ed448curve) is a secp256k1 key."),
    ("a.yaml", "API_KEY:\n  # The model (default: large)\nPORT: 1"),
    ("a.json", '"arn": "arn:aws:secretsmanager:us-east-1:111122223333:secret:app/db-AbC123"'),
    ("a.tf", 'variable "name" {\n  description = "Where to find the admin password"\n  default = "vault"\n}'),
    ("a.php", "'password' => 'required|string|min:8',"),
    ("a.php", "'password' => ['required', 'confirmed', 'min:8'],"),
    ("a.php", "'password' => 'hashed',"),
    ("a.config", '<add assembly="System.Web, Culture=neutral, PublicKeyToken=b03f5f7f11d50a3a"/>'),
    ("a.config", '<assemblyIdentity name="System.Web" publicKeyToken="31bf3856ad364e35"/>'),
    ("a.tf", 'variable "db_password" {\n  type = string\n}\nvariable "region" {\n  default = "eu-west-1"\n}'),
    ("a.xml", "<name>db.password</name>\n<name>db.user</name>\n<value>admin</value>"),
    ("a.yaml", "- name: PORT\n  value: abc1234\n- name: DB_PASSWORD\n- value: abc1234"),
    ("a.json", '{"kind": "ConfigMap", "data": {"url": "plain"}}'),
    ("a.py", 'def login(password: str, default="guest"):'),
    ("a.py", 'password = os.environ["S3_PASSWORD"].encode("utf-16le")'),
    ("a.md", "| Option | Meaning |\n|---|---|\n| password | Of the database |\n| user | admin |"),
    ("", "the password is hashed with argon2id, and the token uses base64url"),
    ("", "fix the api key check in oauth2_client.py and bump to v2.31.0"),
    ("", "the password reset broke in commit 9f3a61c0"),
    ("", "mkdir -p build2024 && docker run -u app -p 8080:80 image"),
    ("", "call(\n    user, password, host,\n    first, second, third,\n)"),
]


def short(value):
    return value[:50]


def assert_hidden(path, marked, password):
    text = marked.replace("§", password)
    expected = marked.replace("§", HIDDEN)
    assert redact(text, path) == expected
    assert redact(expected, path) == expected
    lines = text.splitlines()
    for number, line in enumerate(expected.splitlines(), 1):
        assert redact_lines(lines, number, number, path) == [line], number


@pytest.mark.parametrize(("path", "marked"), CERTAIN, ids=short)
def test_any_password_is_hidden_in_the_whole_and_in_each_line(path, marked):
    for password in (*INVENTED, "swordfish"):
        assert_hidden(path, marked, password)


@pytest.mark.parametrize(("path", "marked"), LIKELY, ids=short)
def test_an_invented_password_is_hidden_in_the_whole_and_in_each_line(path, marked):
    for password in INVENTED:
        assert_hidden(path, marked, password)


@pytest.mark.parametrize(("path", "text"), HARMLESS, ids=short)
def test_text_that_only_names_a_secret_is_untouched(path, text):
    assert redact(text, path) == text


@pytest.mark.parametrize("label", ["**Password**: ", "- **Password:** ", "Password: "])
def test_a_password_without_digits_is_told_from_a_remark(label):
    values = ["Summer-Rain!", "Summer@Rain", "Required!", "Auto-generated"]
    assert [redact(label + value, "a.md") != label + value for value in values] == [True, True, False, False]
