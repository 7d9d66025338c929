"""An accumulator over batches equals `score` on all rows."""

import pickle

import numpy as np
import pytest

import outsample
from outsample import Accumulator, InputError

RNG = np.random.default_rng(1)
ROW_COUNT = 200
BINARY = RNG.integers(2, size=ROW_COUNT)
CLASSES = np.sort(RNG.integers(3, size=ROW_COUNT))
NAMES = np.array(["cat", "dog", "eel"])
NOISE = RNG.normal(size=ROW_COUNT)
PROBABILITIES = RNG.dirichlet([1, 1, 1], size=ROW_COUNT)

# The task, the accumulator's keywords, and the columns.
CASES = {
    "regression": (
        "regression",
        dict(metric=["mae", "rmse", "r2"], level=0.9),
        dict(truth=NOISE + CLASSES, pred=CLASSES, weight=RNG.uniform(size=ROW_COUNT)),
    ),
    "string labels": (
        "classification",
        dict(metric=["accuracy", "f1", "f1_macro"], positive="eel"),
        dict(truth=NAMES[CLASSES], pred=NAMES[PROBABILITIES.argmax(axis=1)]),
    ),
    "booleans and floats": (
        "classification",
        dict(metric=["precision", "mcc"]),
        dict(truth=BINARY.astype(float), pred=NOISE + BINARY > 0.5),
    ),
    "logits": (
        "classification",
        dict(metric=["roc_auc", "log_loss", "recall"], logits=True),
        dict(truth=BINARY, score=NOISE + BINARY),
    ),
    "probabilities": (
        "classification",
        dict(metric=["accuracy", "log_loss", "top_k@2"], labels=NAMES[::-1]),
        dict(truth=NAMES[CLASSES], proba=PROBABILITIES),
    ),
}


@pytest.mark.parametrize(("task", "keywords", "columns"), CASES.values(), ids=CASES)
def test_merged_and_pickled_batches_equal_score(task, keywords, columns):
    accumulators = [Accumulator(task, **keywords) for _ in range(3)]
    for index, rows in enumerate(np.split(np.arange(ROW_COUNT), [0, 1, 40, 150])):
        accumulators[index % 2].update(**{name: values[rows] for name, values in columns.items()})
    total = Accumulator(task, **keywords)
    for accumulator in accumulators:
        total.merge(pickle.loads(pickle.dumps(accumulator)))
    result = total.result()
    expected = outsample.score(task, **keywords, **columns)
    assert result.rows == ROW_COUNT
    numbers = [each.to_pandas()[["value", "low", "high"]] for each in (result, expected)]
    np.testing.assert_allclose(*numbers, rtol=1e-9)
    assert keywords["metric"][0] in str(result)


@pytest.mark.parametrize(
    ("columns", "message"),
    [
        (dict(truth=[1, 0]), "one prediction"),
        (dict(truth=[1, 0], score=[0.5]), "`score` has 1 values"),
        (dict(truth=[1, 0], score=[0.5, np.nan]), "row 2"),
        (dict(truth=[1, 0], score=[0.5, 3]), "`logits=True`"),
        (dict(truth=["a", "b"], score=[0.5, 0.1]), "`positive"),
        (dict(truth=[1, 0], pred=[1, 0]), "earlier rows have `score`"),
        (dict(truth=[1, 0], score=[0.5, 0.1], weight=[1, -1]), "weight"),
    ],
)
def test_invalid_batch_leaves_the_accumulator_unchanged(columns, message):
    accumulator = Accumulator("classification", metric="accuracy")
    accumulator.update(truth=[1, 0], score=[0.9, 0.8])
    expected = accumulator.result()
    with pytest.raises(InputError, match=message):
        accumulator.update(**columns)
    assert accumulator.result() == expected


def test_invalid_use_is_an_input_error():
    with pytest.raises(InputError, match="median_ae"):
        Accumulator("regression", metric="median_ae")
    with pytest.raises(InputError, match="no rows"):
        Accumulator("regression", metric="mae").result()
    with pytest.raises(InputError, match="`other` has another"):
        Accumulator("regression", metric="mae").merge(Accumulator("regression", metric="mse"))
