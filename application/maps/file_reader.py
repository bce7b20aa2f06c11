"""From a checkout's entries to a version's files: reading, masking and parsing what is new."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice

from application.maps.exclusions import Exclusions, holds_issued_key
from application.maps.memo import Memo, Parses, stamp_of
from application.maps.source_tree import Parser, SourceTree
from application.maps.uploader import Uploader
from domain.identity import Hash, digest
from domain.log.blob import Blob, has_escapes
from domain.maps.notebook import is_notebook
from domain.maps.notebook_masking import masked_cells
from domain.maps.version import Entry, File, Reason
from domain.text.secrets import is_secret_file, mask
from projections.packs.index import Progress

NOTED_FILES = 200
NOTES = 32
"""Progress is noted this many times, but no more often than once in `NOTED_FILES` files."""
_ASKED_HASHES = 20_000


@dataclass
class FileReader:
    checkout: SourceTree
    parser: Parser
    uploader: Uploader
    exclusions: Exclusions
    memo: Memo
    progress: Progress

    def files(self, entries: Sequence[Entry], earlier: Sequence[File]) -> dict[str, File]:
        """By path. A file whose text is as it was in `earlier` is not parsed again."""
        files = {
            one.path: File(one.path, reason=one.reason or Reason.SECRET)
            for one in entries
            if one.reason or is_secret_file(one.path)
        }
        paths = [entry.path for entry in entries if entry.path not in files]
        if not paths:
            return files
        known = {file.path: file for file in earlier if not self.exclusions.bans(file.text)}
        parses, texts = self._unfinished(), dict[str, Hash]()

        def unparsed() -> Iterator[tuple[str, str]]:
            for path, read in self._read(paths, known):
                if isinstance(read, File):
                    files[path] = read
                    continue
                text, blob, hash = read
                texts[path] = self.uploader.add(blob, hash)
                if parse := parses.get(self._stamp(path, hash)):
                    files[path] = File(path=path, text=hash, facts=parse[0], reason=parse[1])
                else:
                    yield path, text

        between_notes, new = max(len(paths) // NOTES, NOTED_FILES), len(paths) - len(known)
        for done, (path, facts, reason) in enumerate(self.parser.parse(unparsed(), new), 1):
            if holds_issued_key(blob := facts.as_blob(texts[path])):
                files[path] = File(path, reason=Reason.SECRET)
                continue
            hash = self.uploader.add(blob)
            files[path] = File(path=path, text=texts[path], facts=hash, reason=reason)
            parses[self._stamp(path, texts[path])] = hash, reason
            if not done % between_notes:
                self.uploader.send()
                self.memo.note_unfinished(parses)
        return files

    def _read(
        self, paths: Sequence[str], known: Mapping[str, File]
    ) -> Iterator[tuple[str, File | tuple[str, Blob, Hash]]]:
        """Each path with its file or, if that takes parsing, with its masked text."""
        contents = zip(paths, self.checkout.contents(paths), strict=True)
        for done, (path, content) in enumerate(contents, 1):
            self.progress("Reading", done, len(paths))
            before = known.get(path)
            # Most files are stored just as they are saved, and so need no decoding or masking.
            if before and isinstance(content, bytes) and before.text == digest(content):
                yield path, before
            elif isinstance(text := self.checkout.text_of(path, content), Reason):
                yield path, File(path, reason=text)
            else:
                yield path, self._masked(path, text, before)

    def _masked(self, path: str, plain: str, before: File | None) -> File | tuple[str, Blob, Hash]:
        text = (masked_cells if is_notebook(path) else mask)(plain, path)
        hash = (blob := Blob(text.encode())).hash
        # It may have been erased when less of it was masked.
        if self.exclusions.bans(hash) or (text != plain and self.exclusions.bans_text(plain)):
            return File(path, reason=Reason.ERASED)
        if before and before.text == hash:
            return before
        if has_escapes(blob.data) and holds_issued_key(blob):  # masks miss an escaped key
            return File(path, reason=Reason.SECRET)
        return text, blob, hash

    def _unfinished(self) -> Parses:
        """What an interrupted index parsed, as far as the store still has it."""
        parses = self.memo.unfinished()
        hashes, lost = (facts for facts, _ in parses.values()), set[Hash]()
        while some := tuple(islice(hashes, _ASKED_HASHES)):
            lost.update(self.uploader.missing(some))
        return {stamp: parse for stamp, parse in parses.items() if parse[0] not in lost}

    def _stamp(self, path: str, text: Hash) -> bytes:
        return stamp_of(self.parser.version, path, text)
