from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.metrics.pairwise import cosine_similarity, euclidean_distances, rbf_kernel
from sklearn.preprocessing import StandardScaler

from ppiaudit.proteins import features
from ppiaudit.proteins.domains import Hit, domain_features
from ppiaudit.proteins.kernels import protein_kernel
from ppiaudit.proteins.scales import SCALES

some_sequences = st.lists(st.text(features.AMINO_ACIDS, min_size=1, max_size=70), min_size=2, max_size=5)
CLASS_OF = {letter: group[0] for group in ["AGV", "ILFP", "YMTS", "HNQW", "RK", "DE", "C"] for letter in group}


def words(sequence, k):
    return [sequence[i : i + k] for i in range(len(sequence) - k + 1)]


def shares(items, total):
    return {item: count / total(Counter(items).values()) for item, count in Counter(items).items()}


REFERENCES = {
    features.spectrum: (8000, lambda s: Counter(words(s, 3))),
    features.signature: (4200, lambda s: Counter(min(word, word[::-1]) for word in words(s, 3))),
    features.triads: (343, lambda s: shares(words("".join(map(CLASS_OF.get, s)), 3), max)),
    features.composition: (420, lambda s: shares(words(s, 1), sum) | shares(words(s, 2), sum)),
}


@pytest.mark.parametrize("function", REFERENCES)
@given(some_sequences)
def test_word_features_have_the_inner_products_of_plain_counting(function, sequences):
    width, reference = REFERENCES[function]
    sequences = [*sequences, sequences[0][::-1]]
    matrix, plain = function(sequences), list(map(reference, sequences))
    assert matrix.shape == (len(sequences), width)
    expected = [[sum(a[word] * b.get(word, 0) for word in a) for b in plain] for a in plain]
    np.testing.assert_allclose((matrix @ matrix.T).toarray(), expected)


@given(st.text(features.AMINO_ACIDS, min_size=1, max_size=70), st.integers(1, 30), st.integers(0, 6))
def test_autocovariance_follows_its_formula(sequence, lag, scale):
    column = [values[scale] for values in SCALES.values()]
    x = [(SCALES[letter][scale] - np.mean(column)) / np.std(column) for letter in sequence]
    terms = [(x[i] - np.mean(x)) * (x[i + lag] - np.mean(x)) for i in range(len(x) - lag)]
    actual = features.autocovariance([sequence]).toarray().reshape(30, 7)[lag - 1, scale]
    assert actual == pytest.approx(np.mean(terms) if terms else 0, abs=1e-12)


def test_other_letters_are_refused():
    with pytest.raises(ValueError, match="Sequence 1"):
        features.spectrum(["ACD", "AXD"])


@pytest.mark.parametrize(
    ("kind", "function", "reference"),
    [
        ("cosine", features.spectrum, cosine_similarity),
        ("cosine", features.triads, cosine_similarity),
        ("squared-distance", features.triads, lambda x: euclidean_distances(x, squared=True)),
        ("rbf", features.composition, lambda x: rbf_kernel(StandardScaler().fit_transform(x))),
    ],
)
@given(some_sequences)
def test_protein_kernels_equal_scikit_learns(kind, function, reference, sequences):
    matrix = function(sequences)
    np.testing.assert_allclose(protein_kernel(matrix, kind), reference(matrix.toarray()), atol=1e-5)


@pytest.mark.parametrize(
    ("weight", "expected"),
    [
        ("count", [[2, 1], [0, 1]]),
        ("binary", [[1, 1], [0, 1]]),
        ("score", [[30, 5], [0, 7]]),
        ("evalue", [[9, 3], [0, 300]]),
    ],
)
def test_domain_weights(weight, expected):
    hits = [("a", "X", 1e-4, 10), ("a", "X", 1e-9, 20), ("a", "Y", 1e-3, 5), ("b", "Y", 0, 7), ("z", "Z", 0, 1)]
    matrix = domain_features(["a", "b"], [Hit(*hit) for hit in hits], weight=weight)
    np.testing.assert_allclose(matrix.toarray(), expected)
