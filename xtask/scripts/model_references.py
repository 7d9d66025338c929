# /// script
# requires-python = ">=3.11"
# dependencies = ["numpy==2.4.6", "scikit-learn==1.9.1"]
# ///
"""Write scikit-learn's predictions to the reference cases of crates/models, one data set a line."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from sklearn.datasets import load_iris
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.preprocessing import PolynomialFeatures, StandardScaler
from sklearn.svm import SVC

OUTPUT_PATH = Path(__file__).parents[2] / "crates/models/tests/it/references.jsonl"
CLASSIFIER_SPECS = [
    "svm:c=1",
    "svm:c=0.001",
    "svm:c=3,scale=true",
    "logistic:c=1",
    "logistic:c=20,scale=true",
]
RIDGE_SPECS = ["ridge:alpha=2.5", "ridge:alpha=0.3,intercept=false", "ridge:alpha=4,scale=true"]
TALL_SPECS = ["linear", "linear:intercept=false", "linear:degree=2", "ridge:degree=3,scale=true"]
TEST_ROW_COUNT = 4


class Dataset(NamedTuple):
    """Training data, and the features to predict for."""

    features: NDArray[Any]
    target: NDArray[Any]
    weights: NDArray[Any]
    test_features: NDArray[Any]


def fit_and_predict(spec: str, dataset: Dataset) -> Any:
    """Return a regressor's predictions, or a classifier's score for each class."""
    name, _, settings = spec.partition(":")
    options = dict(setting.split("=") for setting in settings.split(",") if setting)
    polynomial = PolynomialFeatures(int(options.get("degree", 1)), include_bias=False)
    features = polynomial.fit_transform(dataset.features)
    test_features = polynomial.transform(dataset.test_features)
    if options.get("scale") == "true":
        scaler = StandardScaler().fit(features, sample_weight=dataset.weights)
        features = scaler.transform(features)
        test_features = scaler.transform(test_features)
    c = float(options.get("c", 1))
    has_intercept = options.get("intercept") != "false"
    model = {
        "linear": LinearRegression(fit_intercept=has_intercept),
        "ridge": Ridge(float(options.get("alpha", 1)), fit_intercept=has_intercept),
        "svm": SVC(C=c, kernel="linear", tol=1e-9),
        "logistic": LogisticRegression(C=c, solver="newton-cholesky", tol=1e-13),
    }[name].fit(features, dataset.target, sample_weight=dataset.weights)
    if name == "logistic":
        return model.predict_proba(test_features)
    if name == "svm":
        decisions = model.decision_function(test_features)
        return decisions if decisions.ndim == 2 else np.c_[-decisions, decisions]
    return model.predict(test_features)


def format_case(name: str, dataset: Dataset, specs: list[str]) -> str:
    """Return the JSON line with `dataset` and the expected output of each of `specs`."""
    expected = {spec: fit_and_predict(spec, dataset).ravel().tolist() for spec in specs}
    arrays = {key: array.tolist() for key, array in dataset._asdict().items()}
    return json.dumps({"name": name, **arrays, "expected": expected}, separators=(",", ":"))


def main() -> None:
    """Write Fisher's iris data (1936), then random tall and wide data sets."""
    rng = np.random.default_rng(0)
    features, target = load_iris(return_X_y=True)
    iris = Dataset(features, target, np.ones(len(target)), features[::25])
    lines = [format_case("iris", iris, CLASSIFIER_SPECS)]
    for shape, row_count, column_count in [("tall", 48, 3), ("wide", 16, 30)]:
        values = rng.normal(size=(row_count + TEST_ROW_COUNT, column_count))
        values = (values * rng.uniform(0.5, 3, column_count)).round(2)
        features, test_features = np.split(values, [row_count])
        target = (features[:, 0] - features[:, 1] + rng.normal(size=row_count)).round(2)
        dataset = Dataset(features, target, rng.integers(1, 7, row_count) / 2, test_features)
        specs = RIDGE_SPECS + (TALL_SPECS if shape == "tall" else [])
        lines.append(format_case(f"{shape} values", dataset, specs))
        for class_count in (2, 4):
            labels = target.argsort().argsort() * class_count // row_count
            name = f"{shape}, {class_count} classes"
            lines.append(format_case(name, dataset._replace(target=labels), CLASSIFIER_SPECS))
    OUTPUT_PATH.write_text("\n".join(lines) + "\n")


if __name__ == "__main__":
    main()
