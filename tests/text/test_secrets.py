import random
import string

import pytest

from domain.text.secrets import has_issued_key, is_secret_file, mask

NOISE = "q7Zp2Lx9Wd4Rt6Yb1Nc8Vm3Kj5Hg0Fs2Aa7Bb9Cc"


@pytest.mark.parametrize(
    "template",
    [
        'API_KEY = "{}"',
        "password: {}",
        "export DB_PASSWORD={}",
        '{{"clientSecret": "{}"}}',
        "token: str = '{}'",
        'settings["SECRET_KEY"] = "{}"',
        "postgres://app:{}@db/shop",
        "Authorization: Bearer {}",
        "use ghp_{} to push",
        "İİİ sk-proj-{}",
        "set `password={}` there",
        "(token={})",
        "secret={}, then",
        '"line\\nghp_{}"',
        '{{\\"password\\": \\"{}\\"}}',
        'SECRET_KEY = "django-insecure-(a)%({}"',
        'os.environ.get("SECRET_KEY", "{}")',
        "define('DB_PASSWORD', '{}');",
        'STRIPE_KEY = "{}"',
        '"Authorization": "Token {}"',
        'API_TOKEN = (\n    "{}"\n)',
        "password    = {}",
        "<password>{}</password>",
        '<property name="password" value="{}"/>',
        "- name: DB_PASSWORD\n  value: {}",
        "ENV DB_PASSWORD {}",
        "DB_PASS={}",
        "mysql --password {} shop",
        "curl -u app:{} localhost",
        "CREATE ROLE app WITH PASSWORD '{}';",
        "_auth={}==",
        '{{"auth": "{}"}}',
        "client-key-data: {}",
        "secret_key_base: {}",
        "DB_PASSWORD_2={}",
        "auth: {{ user: 'a', pass: '{}' }}",
        'dbPass = "{}"',
        "{{password: {}}}",
        "PASSWORD=${{DB_PASSWORD:-{}}}",
        'source.setPassword("{}")',
        "CREATE USER app IDENTIFIED BY '{}';",
        "**Password:** {}",
    ],
)
def test_a_credential_is_masked(template):
    masked = mask(template.format(NOISE))

    assert NOISE[:12] not in masked
    assert masked.count("[masked]") == 1


def test_a_private_key_is_masked_and_lines_keep_their_numbers():
    fence = "-----{} RSA PRIVATE KEY-----".format
    text = f"before\n{fence('BEGIN')}\n{NOISE}\n{NOISE}\n{fence('END')}\nafter"

    masked = mask(text)

    assert NOISE not in masked
    assert masked.split("\n")[5] == "after"


@pytest.mark.parametrize(
    "text",
    [
        'password = request.form["password"]',
        'TOKEN_HEADER = "X-Auth-Token"',
        "token = tokens2.pop()",
        "password: ${DB_PASSWORD}",
        "secret = +secretCount;",
        "token: OAuth2Token",
        'sort_key = "created_at_2"',
        "https://example.org:8080/a@b",
        "the task-scheduler-for-queue-number-2",
        "sk-1234-fix-the-login-redirect",
        "login(password=password1, token=token)",
        'fields = ("password", "password_2")',
        'CACHE_KEY = "sessionsOfTheLastThirtyDays"',
        "--password PASSWORD",
        "<token>{{ token }}</token>",
        "bypass = True1234",
        "Token nextTokenOrEndOfInput() {",
        "JsonToken _parseNegativeNumberUtf8Text(int c)",
        "fix/django-insecure-key-warning-in-settings",
        "fix/xoxb-token-refresh",
        "feat/sk_test_webhook_signature",
        "sk-1234-internationalization",
    ],
)
def test_ordinary_code_is_left_alone(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    "path", [".env", "app/.env.local", "prod.env", "prod.env.local", "tls/site.KEY", "id_rsa"]
)
def test_a_file_of_secrets_is_known_by_its_name(path):
    assert is_secret_file(path)


@pytest.mark.parametrize("path", [".env.example", "secret_store.py", "id_rsa.pub", "env/keys.ts"])
def test_a_file_about_secrets_is_not_one(path):
    assert not is_secret_file(path)


@pytest.mark.parametrize(
    "text",
    [
        f"use ghp_{NOISE} to push",
        f"AKIA{NOISE[:16].upper()}",
        f"-----BEGIN PRIVATE KEY-----\n{NOISE}\n{NOISE}\n-----END PRIVATE KEY-----",
    ],
)
def test_an_issued_key_is_recognized_until_it_is_masked(text):
    assert has_issued_key(text)
    assert not has_issued_key(mask(text))


def test_a_password_is_not_taken_for_an_issued_key():
    assert not has_issued_key(f'password = "{NOISE}"')


CREDENTIALS = [
    ("password: {}", "correcthorsebatterystaple"),
    ("db:\n  password: {}\r\n  host: db", "swordfish"),
    ("password = {}", "correcthorsebatterystaple"),
    ("Log in with password: {} and look.", "correcthorsebatterystaple"),
    ("password: {}  # rotate", "correct-horse-battery"),
    ("password: {}", "hunter2"),
    ("spring.datasource.password={}", "swordfish"),
    ('password = "{}"', "my-secret-password"),
    ('password = "{}"', "Password1"),
    ('password = "{}"', "$ecret123"),
    ('passphrase = "{}"', "it is not my dog."),
    ("mysql -p{} shop", "secret"),
    ("mysql -p{} shop", "X"),
    ("password: {}", "Xk9&2(mP;q"),
    ("password: {}", "P@ssw0rd!"),
    ("The password is {} for now", "Tr0ub4dor"),
    ("| password | {} |", "Tr0ub4dor"),
    ('password = "{}"', "correct horse battery staple"),
    ("passphrase: '{}'", "my very own pass phrase"),
    ('{{"password": "{}"}}', "Purple monkey's dishwasher"),
    ('password = """{}"""', "correct horse"),
    ('const PASSWORD: &str = "{}";', "swordfish"),
    ('var password string = "{}"', "swordfish"),
    ('char password[] = "{}";', "swordfish"),
    ('os.getenv("DB_PASSWORD", "{}")', "swordfish"),
    ('if password == "{}":', "swordfish"),
    ('get(url, auth=("app", "{}"))', "swordfish"),
    ("password: {}", "48151623"),
    ('password = "{}"', "4815"),
    ("DB_PASSWORD={}", "48151623"),
    ("PGPASSWORD={} psql shop", "swordfish"),
    ("export JWT_SECRET={}", "swordfish"),
    ("Server=db;Password={};Pooling=true", "swordfish"),
    ("https://shop.test/in?token=a&password={}&next=1", "swordfish"),
    ("mysql -u root -p{} shop", "swordfish"),
    ("mysql -h mysql -uroot -p'{}' shop", "two words"),
    ("/usr/bin/mysqldump shop \\\n  -p{} > shop.sql", "48151623"),
    ('run(["mysql", "-u", "root", "-p{}"])', "swordfish"),
    ("sshpass -p {} ssh -p 2222 db", "swordfish"),
    ("redis-cli -h db -a {} ping", "swordfish"),
    ("docker login -u app -p {}", "swordfish"),
    ("postgres://app:{}@db/shop", "ab/cd+ef"),
    ("postgres://app:{}@db:5432/shop", "12/abcd"),
    ("redis://:{}@db", "a@b#c?d"),
    ("https://app:{}@shop.test/a@b", "sword/fish"),
    ("smtp://app@shop.test:{}@mail", "swordfish"),
    ('API_KEY_STRIPE = "{}"', NOISE),
    ('"/prod/db/password" => "{}"', "swordfish"),
    ('get "/in", :password => "{}"', "summer#rain"),
    ('"#password": "{}"', "Tr0ub4dor"),
    ('<param name="password">{}</param>', "swordfish"),
    ("-{}", f"ghp_{NOISE}"),
]


@pytest.mark.parametrize(("template", "secret"), CREDENTIALS)
def test_the_whole_credential_is_masked_and_nothing_else(template, secret):
    assert mask(template.format(secret)) == template.format("[masked]")


NO_CREDENTIALS = [
    'PASSWORD_HASHER = "argon2id"',
    "PASSWORD_HASHER=argon2id",
    "PASSWORD_MIN_LENGTH = 12000000",
    'TOKEN_CHARS = "aB3dE5gH7jK9mN1pQ"',
    'SECRET_ID = "9f8e7d6c5b4a39281706"',
    "function open(auth0Session: Session, privateKey: Ed25519PrivateKey) {",
    "privateKey: Ed25519PrivateKey",
    "token: session2.accessToken",
    "password: form2.value",
    "token: uint256",
    "Add `io.webtoken:parser-json:0.11.0` to the build.",
    "if password1 != password2:",
    "signUp({ email, password: password1 })",
    '<label for="password">Password:</label>',
    "'set_password': 'site.forms.MySetPasswordForm'",
    'CLIENT_SECRET = "secret"',
    'API_KEY = "X-Api-Key"',
    'secret: "[a-f]+"',
    'Room(token="Orange-2")',
    "id_token_response_alg: 'ECDH-ES+A128KW',",
    "issueCredential: openid4vciIssueCredential,",
    "token: session2",
    "let secret = value2",
    "contract MyToken is ERC20Upgradeable {",
    "let private_key: Curve25519Seed<'_> = seed",
    "GET_TOKEN = -0x3f879678",
    "--- PASS: TestVet/5 (0.07s)",
    'MasterSecret => b"master label",',
    "'password' => 'required|min:8',",
    "'password' => 'nullable',",
    "'password' => 'min:8',",
    "'password' => 'App\\Rules\\Strong',",
    "'password' => 'UserController@password',",
    'get "/login/lost_password" => "login#lost"',
    'get "password" => "admin/accounts#edit"',
    "post 'oauth/token' => 'oauth2#create'",
    '"/account/password": "views.change",',
    "'click #password': 'toggle',",
    "'keyup .password': 'validate',",
    'filters.add("overlay=eof_action=pass:repeat=0")',
    'firstPass = "scale=format=nv12:fast=1"',
    "PrivateKey = hpke.MLKEM1024P384PrivateKey",
    "secret: bytes32",
    "secret: Uint8Array",
    "password: SecretStr",
    "password: string",
    "password: Option<String>,",
    "password = hash_argon2id(raw)",
    "self.password = plaintext",
    "connect(password=hashed, secret=value2)",
    "cost_per_token: 2.5e-07",
    "END_TOKEN = 0x1F3A9C",
    "eos_token = 128009",
    'token = r"[A-Za-z0-9]{20}"',
    r'TOKEN = "\\d+(?:e\\d+)?"',
    r'password = "^(?=.*\d).{8,}$"',
    r"secret: /^[a-f0-9]{32}$/,",
    'url = "a?password=" + word + "&user=" + user',
    'print("Password:",word,"again")',
    'kind = hide ? "password" : "search"',
    'PASSWORD = "password"',
    'password: "Enter your password"',
    'invalidPassword: "Try that again"',
    'password = "<your password>"',
    'password = "%(password)s"',
    'secret = "/run/secrets/db"',
    'Token: "#d8dee9"',
    '"@inquirer/password": "^4.0.1"',
    '<user password="" authorities="ADMIN"/>',
    "password:\n  description: what to sign in with",
    "mysql -u root -p shop",
    'mysql -p"$DB_PASSWORD"',
    "docker run --name mysql -p3306:3306 mysql",
    "find /var/lib/mysql -print",
    "http://localhost:4873/@scope/name",
    "http://localhost:${PORT}/@scope/name",
    "docker://alpine:edge@sha256:abc",
    "hf_loadPretrainedModelFromLocalCheckpoint()",
    "github_pat_token_from_environment_variable",
    "ASIAPACIFICSOUTHEAST = 3",
    '"-----BEGIN PRIVATE KEY-----" + encodePrivateKeyMaterialAsText(key) + "-----END"',
]


@pytest.mark.parametrize("text", NO_CREDENTIALS)
@pytest.mark.parametrize("path", ["", "README.md", "app.py"])
def test_names_types_numbers_and_patterns_are_left_alone(text, path):
    assert mask(text, path) == text


@pytest.mark.parametrize(
    "value", ["correcthorsebatterystaple", "48151623", "hunter2", "Swordfish", "sword_fish"]
)
def test_an_unquoted_word_is_a_value_in_settings_and_a_name_in_code(value):
    line = f"  password: {value}\n"

    assert mask(line, "deploy/db.yaml") == "  password: [masked]\n"
    assert mask(line, "db.ts") == line


@pytest.mark.parametrize(
    ("path", "template", "secret"),
    [
        ("db.yml", "password: {} # old", "correct horse battery staple"),
        ("db.yml", "password: >-\n  {}\nuser: app", "swordfish"),
        ("db.yml", "db: {{user: app, password: {}}}", "swordfish"),
        ("my.cnf", "password = {}", "a,b;c"),
        ("run.sh", "PASSWORD={} ./start now", "Swordfish"),
        ("db.py", "# password: {}", "swordfish"),
        ("db.py", 'SETTINGS = """\npassword: {}\n"""', "swordfish"),
        ("db.go", 'open("host=db password={} dbname=shop")', "Tr0ub4dor"),
        ("db.go", "settings := `\ntoken: {}\n`", NOISE),
    ],
)
def test_a_setting_is_masked_wherever_its_file_holds_it(path, template, secret):
    assert mask(template.format(secret), path) == template.format("[masked]")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("db.yml", "password: !vault |"),
        ("db.yml", "password: *shared"),
        ("db.yml", "password: {{ vault_db }}"),
        ("db.yml", "password: null"),
        ("db.yml", "secret: ed25519"),
        ("db.yml", "# password: whatever the operator chose"),
        ("db.yml", "existingSecret: postgres-login"),
        ("db.yml", "cost_per_token: 2.5e-07"),
        ("Login.cs", '/// <param name="apiKey">Whose key it is</param>'),
        ("run.sh", "PASSWORD=$(cat /run/word)"),
        ("locales/fr.json", '"password": "Mot de passe"'),
    ],
)
def test_a_setting_that_is_no_credential_is_left_alone(path, text):
    assert mask(text, path) == text


@pytest.mark.parametrize("template", ['token = "{}"', "secret: {}", "Bearer {}", "API_KEY={}"])
@pytest.mark.parametrize(
    "alphabet", ["0123456789abcdef", string.ascii_letters + string.digits + "-_"]
)
def test_generated_keys_are_masked(template, alphabet):
    chance = random.Random(7)
    keys = ["".join(chance.choices(alphabet, k=32)) for _ in range(300)]

    assert {mask(template.format(key)) for key in keys} == {template.format("[masked]")}


@pytest.mark.parametrize("path", ["", "a.py", "a.yaml"])
def test_masked_text_keeps_its_lines_holds_no_issued_key_and_masks_to_itself(path):
    chance = random.Random(7)
    parts = [template.format(secret) for template, secret in CREDENTIALS] + NO_CREDENTIALS
    parts += [*"\n\"' -=:#", "[masked]", f"-----BEGIN PRIVATE KEY-----\n{NOISE}\n"] * 8
    for _ in range(1000):
        text = "".join(part[chance.choice((0, 0, 3)) :] for part in chance.choices(parts, k=6))

        masked = mask(text, path)

        assert masked.count("\n") == text.count("\n")
        assert not has_issued_key(masked)
        assert mask(masked, path) == masked
