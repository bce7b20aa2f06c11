import pytest

from domain.secrets import has_issued_key, is_secret_file, mask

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
        f"AKIA{NOISE[:16].upper()}" * 2,
        f"-----BEGIN PRIVATE KEY-----\n{NOISE}\n{NOISE}\n-----END PRIVATE KEY-----",
    ],
)
def test_an_issued_key_is_recognized_until_it_is_masked(text):
    assert has_issued_key(text)
    assert not has_issued_key(mask(text))


def test_a_password_is_not_taken_for_an_issued_key():
    assert not has_issued_key(f'password = "{NOISE}"')
