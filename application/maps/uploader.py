"""Blobs on their way to the store, sent in batches so that few are held at a time."""

from application.core.context import Client
from application.maps import upload
from domain.identity import Hash
from domain.log.blob import Blob

UPLOAD_BYTES = 4_000_000


class Uploader:
    def __init__(self, call: Client, workspace: str) -> None:
        self._call = call
        self._workspace = workspace
        self._blobs: dict[Hash, Blob] = {}
        self._size = 0

    def add(self, blob: Blob, hash: Hash | None = None) -> Hash:
        """A caller that has the blob's hash saves the time of computing it again."""
        if self._size + len(blob.data) > UPLOAD_BYTES:
            self.send()
        self._blobs[hash := hash or blob.hash] = blob
        self._size += len(blob.data)
        return hash

    def missing(self, hashes: tuple[Hash, ...]) -> tuple[Hash, ...]:
        question = upload.FindMissingBlobs(hashes, workspace=self._workspace)
        return self._call(upload.find_missing_blobs, question).hashes if hashes else ()

    def send(self) -> None:
        if missing := self.missing(tuple(self._blobs)):
            blobs = tuple(self._blobs[hash] for hash in missing)
            self._call(upload.put_blobs, upload.PutBlobs(blobs, workspace=self._workspace))
        self._blobs, self._size = {}, 0
