"""Training the word vectors.

They start from an open model's, and are then moved so that the sum of a sentence's vectors lies
closer to that of its own code than to other code of the same repository.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated
from zipfile import ZipFile

import numpy as np
import typer
from scipy.sparse import csr_array
from scipy.special import softmax

from api.cli.output import remark
from benchmarks.ranker.pairs import Pair, pairs_in
from domain.packs.corpus import Floats
from domain.text import words
from infrastructure.fitted import FOLDER
from infrastructure.repository.git import Git
from projections.core.arrays import hashed, offsets_of
from projections.search.meaning import DIMENSIONS

FEWEST_REPOSITORIES = 2
"""A term that only one repository uses is that repository's own."""
EPOCHS = 3
BATCH = 256
SHARPNESS = 10
RATE = 0.03
DAMPING = 1e-5

Vectors = dict[str, Floats]


def main(
    clones: Annotated[Path, typer.Argument(help="A folder of clones, none of them the cases'.")],
    start: Annotated[Path, typer.Argument(help="The wheel of wordllama 0.4.")],
) -> None:
    repositories = []
    for folder in sorted(clones.iterdir()):
        if git := Git.around(folder.resolve()):
            repositories.append(pairs_in(git))
            remark(f"{folder.name}: {len(repositories[-1])} pairs")
    vectors = starting_vectors(start, _shared_terms(repositories))
    save(train(vectors, repositories), FOLDER)


def _shared_terms(repositories: Sequence[Sequence[Pair]]) -> list[str]:
    used = ({term for pair in pairs for side in pair for term in side} for pairs in repositories)
    counts = Counter(term for terms in used for term in terms if term.isascii())
    return sorted(term for term, count in counts.items() if count >= FEWEST_REPOSITORIES)


def starting_vectors(wheel: Path, terms: Sequence[str]) -> Vectors:
    """For these terms and for the model's own words. A stem gets the mean of its words."""
    tokens = _token_vectors(wheel)
    spellings = defaultdict(list)
    for token, vector in tokens.items():
        if token.startswith("▁") and token[1:].isalpha() and token[1:].isascii():
            for term in words.terms(token[1:].lower()):
                spellings[term].append(vector)
    known = {term: np.mean(vectors, axis=0) for term, vectors in spellings.items()}
    spelled = {term: sum(_longest_tokens(f"▁{term}", tokens)) for term in terms}
    return spelled | known


def _token_vectors(wheel: Path) -> Vectors:
    """The model is trained so that its first dimensions can stand alone."""
    with ZipFile(wheel) as archive:
        config = archive.read("wordllama/tokenizers/l2_supercat_tokenizer_config.json")
        tensor = archive.read("wordllama/weights/l2_supercat_256.safetensors")
    header_bytes = 8 + int.from_bytes(tensor[:8], "little")
    table = np.frombuffer(tensor, "<f2", offset=header_bytes).reshape(-1, 256)[:, :DIMENSIONS]
    numbers = json.loads(config)["model"]["vocab"]
    return {token: table[number].astype(np.float32) for token, number in numbers.items()}


def _longest_tokens(word: str, tokens: Mapping[str, Floats]) -> Iterator[Floats]:
    while word:
        size = next(size for size in range(len(word), 0, -1) if word[:size] in tokens)
        yield tokens[word[:size]]
        word = word[size:]


def train(start: Vectors, repositories: Sequence[Sequence[Pair]]) -> Vectors:
    rows, table = {term: row for row, term in enumerate(start)}, np.array(list(start.values()))
    table /= table.std()
    sides = [
        [_bags(side, rows) for side in zip(*pairs, strict=True)] for pairs in repositories if pairs
    ]
    random, speed = np.random.default_rng(0), np.full(len(table), 1e-9, np.float32)
    for _ in range(EPOCHS):
        batches = [
            (sentences[some], code[some])
            for sentences, code in sides
            for some in np.array_split(
                random.permutation(code.shape[0]), 1 + code.shape[0] // BATCH
            )
        ]
        for at in random.permutation(len(batches)):
            used = np.union1d(*(side.indices for side in batches[at]))
            slope = _slope(*(side[:, used] for side in batches[at]), table[used])
            speed[used] += np.square(slope).mean(axis=1)
            table[used] -= RATE * slope / np.sqrt(speed[used, None] + DAMPING)
    return dict(zip(start, table, strict=True))


def _bags(texts: Sequence[Sequence[str]], rows: Mapping[str, int]) -> csr_array:
    known = [[rows[term] for term in text if term in rows] for text in texts]
    flat = [row for text in known for row in text]
    arrays = np.ones(len(flat), np.float32), flat, offsets_of(list(map(len, known)))
    return csr_array(arrays, shape=(len(texts), len(rows)))


def _slope(sentences: csr_array, code: csr_array, table: Floats) -> Floats:
    """The gradient of the loss of picking each sentence's code, by cosine, from the batch."""
    sums = [sentences @ table, code @ table]
    sizes = [np.linalg.norm(one, axis=1, keepdims=True) + 1e-3 for one in sums]
    left, right = (one / size for one, size in zip(sums, sizes, strict=True))
    error = softmax(SHARPNESS * left @ right.T, axis=1) - np.eye(len(left), dtype=np.float32)
    slopes = error @ right, error.T @ left
    return sum(
        bags.T @ ((slope - unit * (slope * unit).sum(axis=1, keepdims=True)) / size)
        for bags, slope, unit, size in zip(
            (sentences, code), slopes, (left, right), sizes, strict=True
        )
    )


def save(vectors: Vectors, folder: Path) -> None:
    terms, table = hashed(vectors), np.array(list(vectors.values()))
    whole = np.rint(table * (127 / np.quantile(np.abs(table), 0.9995))).clip(-127, 127)
    order = np.argsort(terms)
    np.save(folder / "terms.npy", terms[order])
    np.save(folder / "vectors.npy", whole[order].astype(np.int8))


if __name__ == "__main__":
    typer.run(main)
