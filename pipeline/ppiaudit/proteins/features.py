"""Feature matrices, shape (proteins, features), from sequences of the 20 standard amino acids."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ppiaudit.proteins.scales import SCALES

AMINO_ACIDS = "ACDEFGHIKLMNPQRSTVWY"
TRIAD_CLASSES = ("AGV", "ILFP", "YMTS", "HNQW", "RK", "DE", "C")
LAGS = 30

Codes = NDArray[np.int64]


def is_standard(sequence: str) -> bool:
    return set(sequence) <= set(AMINO_ACIDS)


def spectrum(sequences: Sequence[str]) -> csr_array:
    """Counts of the 8,000 3-mers."""
    return _counts((_words(codes, 3, 20) for codes in _encoded(sequences)), 8000)


def signature(sequences: Sequence[str]) -> csr_array:
    """Counts of the 4,200 3-mers that remain when each is the same as its reverse."""

    def symmetric(codes: Codes) -> Codes:
        low, high = np.minimum(codes[:-2], codes[2:]), np.maximum(codes[:-2], codes[2:])
        return codes[1:-1] * 210 + high * (high + 1) // 2 + low

    return _counts(map(symmetric, _encoded(sequences)), 4200)


def triads(sequences: Sequence[str]) -> csr_array:
    """Counts of the 343 3-mers over seven classes of amino acids, divided by each protein's largest count."""
    counts = _counts((_words(codes, 3, 7) for codes in _encoded(sequences, TRIAD_CLASSES)), 343).toarray()
    return csr_array(counts / np.maximum(counts.max(axis=1, keepdims=True), 1))


def composition(sequences: Sequence[str]) -> csr_array:
    """Frequencies of the 20 amino acids and of the 400 dimers."""
    counts = [_counts((_words(codes, k, 20) for codes in _encoded(sequences)), 20**k).toarray() for k in (1, 2)]
    return csr_array(np.hstack([part / np.maximum(part.sum(axis=1, keepdims=True), 1) for part in counts]))


def autocovariance(sequences: Sequence[str]) -> csr_array:
    """Autocovariance of seven standardised scales at lags 1 to 30. It is 0 at lags that a protein is too short for."""
    scales = np.array([SCALES[letter] for letter in AMINO_ACIDS])
    scales = (scales - scales.mean(axis=0)) / scales.std(axis=0)
    result = np.zeros((len(sequences), LAGS, scales.shape[1]))
    for lags, codes in zip(result, _encoded(sequences), strict=True):
        profile = scales[codes] - scales[codes].mean(axis=0)
        for lag in range(1, min(LAGS + 1, len(codes))):
            lags[lag - 1] = np.einsum("ij,ij->j", profile[:-lag], profile[lag:]) / (len(codes) - lag)
    return csr_array(result.reshape(len(sequences), -1))


def _encoded(sequences: Sequence[str], classes: Sequence[str] = AMINO_ACIDS) -> Iterable[Codes]:
    code_of = np.full(256, -1)
    for code, letters in enumerate(classes):
        code_of[list(letters.encode())] = code
    for number, sequence in enumerate(sequences):
        codes = code_of[np.frombuffer(sequence.encode(), np.uint8)]
        if not len(codes) or codes.min() < 0:
            raise ValueError(f"Sequence {number} is empty or has letters other than {AMINO_ACIDS}.")
        yield codes


def _words(codes: Codes, length: int, alphabet_size: int) -> Codes:
    words = codes
    for offset in range(1, length):
        words = words[:-1] * alphabet_size + codes[offset:]
    return words


def _counts(words_per_protein: Iterable[Codes], n_words: int) -> csr_array:
    columns, counts = zip(*(np.unique(words, return_counts=True) for words in words_per_protein), strict=True)
    starts = np.cumsum([0, *map(len, columns)])
    values = np.concatenate(counts).astype(np.float64)
    return csr_array((values, np.concatenate(columns), starts), shape=(len(columns), n_words))
