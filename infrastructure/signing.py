"""The key that signs evidence. It is a file, so that a copy of the database cannot sign."""

from pathlib import Path

from cryptography.exceptions import UnsupportedAlgorithm
from cryptography.hazmat.primitives import serialization
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from cryptography.hazmat.primitives.serialization import Encoding, PrivateFormat, PublicFormat
from filelock import FileLock

from domain.errors import Unavailable
from domain.identity import digest
from infrastructure.files import replacing


class KeyFile:
    def __init__(self, path: Path) -> None:
        try:
            key = serialization.load_pem_private_key(path.read_bytes(), password=None)
        except (OSError, ValueError, TypeError, UnsupportedAlgorithm) as error:
            cause = (
                error.strerror
                if isinstance(error, OSError)
                else "it is no PEM key, or has a password"
            )
            raise Unavailable(f"Cannot read the evidence key {path}: {cause}.") from error
        if not isinstance(key, Ed25519PrivateKey):
            raise Unavailable(f"The evidence key {path} is not an Ed25519 key.")
        self._key = key
        public = key.public_key()
        self.public_pem = public.public_bytes(
            Encoding.PEM, PublicFormat.SubjectPublicKeyInfo
        ).decode()
        self.key_id = digest(public.public_bytes_raw())

    def sign(self, message: bytes) -> bytes:
        return self._key.sign(message)

    @classmethod
    def made_if_missing(cls, path: Path) -> "KeyFile":
        with FileLock(f"{path}.lock"):
            if not path.exists():
                key, plain = Ed25519PrivateKey.generate(), serialization.NoEncryption()
                with replacing(path) as file:
                    file.write(key.private_bytes(Encoding.PEM, PrivateFormat.PKCS8, plain))
        return cls(path)
