# /// script
# requires-python = ">=3.11"
# dependencies = ["numpy==2.4.6", "scikit-learn==1.9.1"]
# ///
"""Write scikit-learn's splits to the reference cases of crates/splits."""

import json
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sklearn import model_selection as sk

OUTPUT_PATH = Path(__file__).parents[2] / "crates/splits/tests/it/scikit-learn.jsonl"
Case = dict[str, Any]

# Labels whose order in NumPy differs from their order as text, as bits, or in a dictionary.
LABEL_SETS: list[tuple[str, list[Any]]] = [
    ("float", [0.5, -1.5, 10.25, -0.5, 2.0, -1e-7]),
    ("integer", [10, -3, 9, -20, 2**53 + 1, 2**53]),
    ("string", ["10", "9", "8", "100", "09", "-1"]),
    ("string", ["b", "\u00e9", "A", "\U0001f600", "\uff21", "Z"]),
    ("mixed", ["10", "9", "x10", "x9", "X", "1.5"]),
]


def generate_splitters(seed: int, test_size: float) -> Iterator[tuple[Case, Any]]:
    """Yield the options of each splitter, with the equivalent scikit-learn object."""
    fold_count = 2 + seed % 4
    kfold = {"kind": "kfold", "folds": fold_count}
    seeded = {**kfold, "seed": seed}
    holdout = {"kind": "holdout", "size": test_size, "seed": seed, "repeats": 3}
    shuffle_arguments = {"shuffle": True, "random_state": seed}
    repeat_arguments = {"n_splits": fold_count, "n_repeats": 2, "random_state": seed}
    holdout_arguments = {"n_splits": 3, "test_size": test_size, "random_state": seed}
    yield kfold, sk.KFold(fold_count)
    yield {**kfold, "stratified": True}, sk.StratifiedKFold(fold_count)
    yield {**kfold, "grouped": True}, sk.GroupKFold(fold_count)
    yield seeded, sk.KFold(fold_count, **shuffle_arguments)
    yield {**seeded, "stratified": True}, sk.StratifiedKFold(fold_count, **shuffle_arguments)
    yield {**seeded, "grouped": True}, sk.GroupKFold(fold_count, **shuffle_arguments)
    repeated = {**seeded, "repeats": 2}
    yield repeated, sk.RepeatedKFold(**repeat_arguments)
    yield {**repeated, "stratified": True}, sk.RepeatedStratifiedKFold(**repeat_arguments)
    yield holdout, sk.ShuffleSplit(**holdout_arguments)
    yield {**holdout, "stratified": True}, sk.StratifiedShuffleSplit(**holdout_arguments)
    yield {**holdout, "grouped": True}, sk.GroupShuffleSplit(**holdout_arguments)
    yield {"kind": "loo", "grouped": True}, sk.LeaveOneGroupOut()
    time_series = {"kind": "timeseries", "folds": fold_count, "gap": 1}
    yield time_series, sk.TimeSeriesSplit(fold_count, gap=1)


def list_splits(options: Case, splitter: Any, strata: NDArray[Any], groups: NDArray[Any]) -> Any:
    """Return the training and test indices of each split."""
    rows = np.arange(len(strata))
    splits = splitter.split(rows, strata, groups if "grouped" in options else None)
    return [[train.tolist(), test.tolist()] for train, test in splits]


def generate_integer_cases() -> Iterator[Case]:
    """Yield every splitter on rows with equal, unequal and rare classes."""
    rng = np.random.default_rng(0)
    for seed, test_size, class_sizes in [
        (0, 0.28, [13, 12]),
        (42, 0.25, [7, 7, 7, 7, 7, 7]),
        (667, 0.3, [2, 20, 3, 9]),
        (4294967293, 0.5, [5, 11, 5]),
    ]:
        strata = rng.permutation(np.repeat(np.arange(len(class_sizes)), class_sizes))
        groups = rng.integers(0, 11, len(strata))
        columns = {"strata": strata.tolist(), "groups": groups.tolist()}
        for options, splitter in generate_splitters(seed, test_size):
            yield {**options, **columns, "splits": list_splits(options, splitter, strata, groups)}


def generate_label_order_cases() -> Iterator[Case]:
    """Yield the splitters that depend on the order of the labels, which are equally frequent."""
    rng = np.random.default_rng(1)
    for label_type, distinct_labels in LABEL_SETS:
        labels = rng.permutation(np.repeat(distinct_labels, 3))
        column = {"label_type": label_type, "labels": [str(label) for label in labels.tolist()]}
        for options, splitter in generate_splitters(seed=5, test_size=0.4):
            is_stratified_holdout = options["kind"] == "holdout" and "stratified" in options
            if is_stratified_holdout or "grouped" in options:
                splits = list_splits(options, splitter, labels, labels)
                yield {**options, **column, "splits": splits}


def main() -> None:
    """Write one case a line."""
    warnings.filterwarnings("ignore", message="The least populated class")
    cases = [*generate_integer_cases(), *generate_label_order_cases()]
    lines = (json.dumps(case, separators=(",", ":")) + "\n" for case in cases)
    OUTPUT_PATH.write_text("".join(lines))


if __name__ == "__main__":
    main()
