import pytest
from hypothesis import given
from hypothesis import strategies as st

from memory.evaluation.metrics import Score, b_cubed, detection, wrong_merges

LABELS = st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1)


@pytest.mark.parametrize(
    ("gold", "predicted", "precision", "recall", "merges"),
    [
        ("aabb", "xxyy", 1, 1, 0),
        ("aabb", "xxxx", 1 / 2, 1, 1),
        ("aaab", "wxyz", 1, (1 / 3 + 1 / 3 + 1 / 3 + 1) / 4, 0),
        ("abc", "xxx", 1 / 3, 1, 2),
        # Precision: 1, 1, 1/3, 2/3, 2/3. Recall: 2/3, 2/3, 1/3, 1, 1.
        ("aaabb", "xxyyy", 11 / 15, 11 / 15, 1),
        # Precision: 2/3, 2/3, 1/3, 1, 1. Recall: 1, 1, 1/2, 1/2, 1.
        ("aabbc", "xxxyz", 11 / 15, 4 / 5, 1),
    ],
)
def test_worked_examples(gold, predicted, precision, recall, merges):
    labels = list(zip(gold, predicted, strict=True))
    score = b_cubed(labels)
    assert (score.precision, score.recall) == pytest.approx((precision, recall))
    assert wrong_merges(labels) == merges


@given(LABELS)
def test_b_cubed_equals_its_definition_mention_by_mention(labels):
    def mean_share(side):
        sizes = [sum(other[side] == pair[side] for other in labels) for pair in labels]
        return sum(labels.count(p) / size for p, size in zip(labels, sizes, strict=True)) / len(
            labels
        )

    score = b_cubed(labels)
    assert (score.precision, score.recall) == pytest.approx((mean_share(1), mean_share(0)))


def test_f1_is_the_harmonic_mean():
    assert Score(1, 0.5).f1 == pytest.approx(2 / 3)
    assert detection(right=3, found=4, labelled=6) == Score(0.75, 0.5)
    assert detection(right=0, found=0, labelled=6).f1 == 0
