from api.clients.local import owner
from application.core.context import Context, Request
from application.core.session import writing
from domain.log import erasure
from domain.log.blob import Blob
from tests.maps.support import Mapped

FILES = {
    "session.ts": """
        export function openSession(auth0Session: Session, privateKey: Ed25519PrivateKey) {
          return { accessToken: auth0Session.accessToken, privateKey }
        }
    """,
    "settings.py": 'PASSWORD_HASHER = "argon2id"',
    "prices.yaml": "cost_per_token: 2.5e-07",
}


def test_a_pack_shows_code_without_credentials_as_it_was_written(store, repo):
    repo.write(FILES).commit("Open sessions")

    block = store.pack(repo, "openSession cost_per_token PASSWORD_HASHER").block

    for written in ("Ed25519PrivateKey", "auth0Session.accessToken", "argon2id", "2.5e-07"):
        assert written in block


def test_passwords_of_plain_words_or_digits_are_not_stored(store, repo):
    lines = {
        "correcthorsebatterystaple": "password: {}",
        "purple monkey dishwasher": 'passphrase: "{}"',
        "4815162342": "DB_PASSWORD: {}",
        "swordfish": "backup: mysql -u root -p{} shop",
        "marlin/tuna": "url: postgres://app:{}@db/shop",
    }
    text = "\n".join(line.format(secret) for secret, line in lines.items())
    repo.write({"deploy.yaml": text}).commit("Deploy")

    assert Mapped(store, repo).files == {"deploy.yaml"}
    stored = store.everything_stored()
    assert b"backup: mysql" in stored
    assert [secret for secret in lines if secret.encode() in stored] == []


def test_the_kind_of_a_file_tells_a_password_from_a_name(store, repo):
    line = "password: CorrectHorseBattery"
    repo.write({"db.yaml": f"{line}Staple", "db.ts": f"type Login = {{\n  {line}Type\n}}"})

    Mapped(store, repo.commit("Sign in"))

    stored = store.everything_stored()
    assert (b"BatteryType" in stored, b"BatteryStaple" in stored) == (True, False)


def test_a_file_that_was_erased_before_its_credential_could_be_masked_stays_out(store, repo):
    text = "owner: finance\npassword: correcthorsebatterystaple\n"
    store.index(repo.write({"app.py": "pass\n"}))
    with writing(Context(store.services, owner("default")), Request()) as locked:
        locked.blobs.erase(hashes := (Blob(text.encode()).hash,))
        locked.append(erasure.STREAM, [erasure.BlobsErased(hashes)])

    report = store.index(repo.write({"db.yaml": text}))

    assert [(one.path, one.reason) for one in report.skipped] == [("db.yaml", "erased")]
