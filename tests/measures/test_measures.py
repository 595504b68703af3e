import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn import metrics

from ppiaudit.measures.confusion import call_measures
from ppiaudit.measures.ranking import Ranking, ranking_measures
from ppiaudit.measures.summary import average_and_range

tied_rows = st.lists(st.tuples(st.booleans(), st.integers(-3, 3)), max_size=40).map(
    lambda rows: np.array([*rows, (True, 1), (False, 1), (False, -1)]).T
)


@given(tied_rows, st.floats(0.001, 0.999))
def test_ranking_measures_equal_scikit_learns(rows, limit):
    labels, scores = rows
    ranking = Ranking.of(labels, scores)
    assert ranking.auc() == pytest.approx(metrics.roc_auc_score(labels, scores))
    assert ranking.average_precision() == pytest.approx(metrics.average_precision_score(labels, scores))
    mcclish, chance = metrics.roc_auc_score(labels, scores, max_fpr=limit), limit**2 / 2
    assert ranking.roc_area(up_to=limit) == pytest.approx(chance + (2 * mcclish - 1) * (limit - chance), abs=1e-12)


def test_roc_half_percent_is_one_when_perfect_and_a_quarter_percent_by_chance():
    labels = np.arange(1000) < 300
    assert ranking_measures(Ranking.of(labels, labels))["roc_0.5pct"] == pytest.approx(1)
    assert ranking_measures(Ranking.of(labels, np.zeros(1000)))["roc_0.5pct"] == pytest.approx(0.0025)


@given(tied_rows)
def test_call_measures_equal_scikit_learns(rows):
    labels, calls = rows[0] == 1, rows[1] > 0
    assert call_measures(labels, calls) == pytest.approx(
        {
            "sensitivity": metrics.recall_score(labels, calls),
            "specificity": metrics.recall_score(~labels, ~calls),
            "precision": metrics.precision_score(labels, calls),
            "accuracy": metrics.accuracy_score(labels, calls),
            "f1": metrics.f1_score(labels, calls),
            "mcc": metrics.matthews_corrcoef(labels, calls),
        }
    )


def test_undefined_measures_are_none():
    measures = call_measures(np.array([True, False]), np.array([False, False]))
    assert (measures["precision"], measures["mcc"], measures["sensitivity"]) == (None, None, 0)


def test_average_and_range():
    assert average_and_range([[0, 1], [1, 1]]) == {"value": 0.75, "low": 0.5, "high": 1, "interval": "range"}
    assert average_and_range([[0, 1]]) == {"value": 0.5, "low": None, "high": None, "interval": None}
    assert average_and_range([[0, None], [1, 1]])["value"] is None
