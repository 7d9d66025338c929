# /// script
# requires-python = ">=3.11"
# dependencies = [
#     "imbalanced-learn==0.14.2",
#     "numpy==2.4.6",
#     "scikit-learn==1.9.1",
#     "scipy==1.17.1",
# ]
# ///
"""Writes rows and their metrics to crates/evalcore/tests/reference/metrics.jsonl.

Values come from scikit-learn, imbalanced-learn and SciPy. A metric that none of them has is
computed from its definition. One that takes no weights is given each row repeated by its weight.
"""

import json
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from imblearn.metrics import geometric_mean_score
from numpy.typing import NDArray
from scipy import special, stats
from sklearn import metrics as sk

OUTPUT_PATH = Path(__file__).parents[2] / "crates/evalcore/tests/reference/metrics.jsonl"
LABEL_COUNT = 5

Array = NDArray[Any]
NamedValues = Iterator[tuple[str, Any]]


@dataclass
class Rows:
    """Every kind of truth and prediction for the same rows."""

    value: Array
    predicted_value: Array
    label: Array
    predicted_label: Array
    score: Array
    probabilities: Array
    tags: Array
    predicted_tags: Array
    features: Array
    weight: Array

    def repeat_by_weight(self) -> "Rows":
        indices = np.repeat(np.arange(len(self.weight)), self.weight.astype(int))
        rows = Rows(*(getattr(self, field.name)[indices] for field in fields(self)))
        rows.weight = np.ones(len(indices))
        return rows

    def has_integer_weights(self) -> bool:
        return bool(np.all(self.weight % 1 == 0))


def generate_rows(rng: np.random.Generator, class_count: int, weight: Array) -> Rows:
    row_count = len(weight)
    value = rng.gamma(3, 2, row_count).round(2) + 0.25
    label = rng.permutation(np.arange(row_count) % class_count)
    logits = rng.normal(size=(row_count, class_count)) + 1.5 * np.eye(class_count)[label]
    tags = rng.random((row_count, LABEL_COUNT)) < 0.35
    return Rows(
        value=value,
        predicted_value=(value * rng.lognormal(0, 0.3, row_count)).round(2),
        label=label,
        predicted_label=logits.argmax(axis=1),
        score=special.expit(rng.normal(size=row_count) + (label == 1) - 0.5).round(1) * 0.9 + 0.043,
        probabilities=special.softmax(logits, axis=1),
        tags=tags,
        predicted_tags=tags ^ (rng.random((row_count, LABEL_COUNT)) < 0.2),
        features=(rng.normal(size=(row_count, 3)) + logits.argmax(axis=1)[:, None]).round(2),
        weight=weight,
    )


def call_each(
    functions: dict[str, Callable[..., Any]], *columns: Array, **keywords: Any
) -> NamedValues:
    return ((name, function(*columns, **keywords)) for name, function in functions.items())


def compute_regression_metrics(rows: Rows) -> NamedValues:
    truth = rows.value
    predicted = rows.predicted_value
    weight = rows.weight
    functions = {
        "mse": sk.mean_squared_error,
        "rmse": sk.root_mean_squared_error,
        "mae": sk.mean_absolute_error,
        "r2": sk.r2_score,
        "mape": sk.mean_absolute_percentage_error,
        "msle": sk.mean_squared_log_error,
        "rmsle": sk.root_mean_squared_log_error,
        "median_ae": sk.median_absolute_error,
        "explained_variance": sk.explained_variance_score,
        "pinball@0.5": sk.mean_pinball_loss,
        "pinball@0.9": partial(sk.mean_pinball_loss, alpha=0.9),
        "poisson_deviance": sk.mean_poisson_deviance,
        "gamma_deviance": sk.mean_gamma_deviance,
        "d2_pinball@0.5": sk.d2_pinball_score,
        "d2_pinball@0.9": partial(sk.d2_pinball_score, alpha=0.9),
        "d2_absolute_error": sk.d2_absolute_error_score,
    }
    for power in [-1, 1, 1.5, 3]:
        functions[f"tweedie_deviance@{power}"] = partial(sk.mean_tweedie_deviance, power=power)
        functions[f"d2_tweedie@{power}"] = partial(sk.d2_tweedie_score, power=power)
    yield from call_each(functions, truth, predicted, sample_weight=weight)
    yield "max_error", sk.max_error(truth[weight > 0], predicted[weight > 0])
    yield "mean_error", np.average(predicted - truth, weights=weight)
    yield (
        "smape",
        np.average(2 * abs(predicted - truth) / (abs(truth) + abs(predicted)), weights=weight),
    )
    yield "wape", weight @ abs(predicted - truth) / (weight @ abs(truth))


def compute_averaged_metrics(
    truth: Array, predicted: Array, weight: Array, average: str
) -> NamedValues:
    suffix = "" if average == "binary" else f"_{average}"
    functions = {
        f"precision{suffix}": sk.precision_score,
        f"recall{suffix}": sk.recall_score,
        f"f1{suffix}": sk.f1_score,
        f"fbeta{suffix}@2": partial(sk.fbeta_score, beta=2),
        f"jaccard{suffix}": sk.jaccard_score,
    }
    yield from call_each(
        functions, truth, predicted, sample_weight=weight, average=average, zero_division=0
    )

    is_samplewise = average == "samples"
    tables = sk.multilabel_confusion_matrix(
        truth, predicted, sample_weight=weight, samplewise=is_samplewise
    )
    tables = {"binary": tables[1:], "micro": tables.sum(axis=0)[None]}.get(average, tables)
    tn, fp, fn, tp = tables.reshape(-1, 4).T
    rates = {"specificity": (tn, fp), "npv": (tn, fn), "fpr": (fp, tn), "fnr": (fn, tp)}
    for name, (numerator, complement) in rates.items():
        fractions = np.nan_to_num(numerator / (numerator + complement))
        weights = {"weighted": tp + fn, "samples": weight}.get(average)
        yield name + suffix, np.average(fractions, weights=weights)


def compute_label_metrics(rows: Rows) -> NamedValues:
    truth = rows.label
    predicted = rows.predicted_label
    weight = rows.weight
    functions = {
        "accuracy": sk.accuracy_score,
        "error_rate": sk.zero_one_loss,
        "balanced_accuracy": sk.balanced_accuracy_score,
        "g_mean": geometric_mean_score,
        "mcc": sk.matthews_corrcoef,
        "kappa": sk.cohen_kappa_score,
        "kappa_linear": partial(sk.cohen_kappa_score, weights="linear"),
        "kappa_quadratic": partial(sk.cohen_kappa_score, weights="quadratic"),
    }
    yield from call_each(functions, truth, predicted, sample_weight=weight)
    rates = sk.precision_recall_fscore_support(
        truth, predicted, sample_weight=weight, average="macro"
    )[:2]
    yield "f1_of_means", stats.hmean(rates)
    ratios = sk.class_likelihood_ratios(truth == 1, predicted == 1, sample_weight=weight)
    yield from zip(["lr_positive", "lr_negative"], ratios, strict=True)
    yield from compute_averaged_metrics(truth == 1, predicted == 1, weight, "binary")
    for average in ["macro", "micro", "weighted"]:
        yield from compute_averaged_metrics(truth, predicted, weight, average)


def compute_ece(outcomes: Array, predicted: Array, weight: Array) -> Any:
    bins = np.searchsorted(np.arange(1, 10) / 10, predicted)
    return abs(np.bincount(bins, weights=weight * (outcomes - predicted))).sum() / weight.sum()


def compute_score_metrics(rows: Rows) -> NamedValues:
    truth = rows.label == 1
    predicted = rows.score
    weight = rows.weight
    functions = {
        "roc_auc": sk.roc_auc_score,
        "average_precision": sk.average_precision_score,
        "log_loss": sk.log_loss,
        "brier": sk.brier_score_loss,
        "d2_log_loss": sk.d2_log_loss_score,
        "d2_brier": sk.d2_brier_score,
    }
    yield from call_each(functions, truth, predicted, sample_weight=weight)
    yield "hinge", sk.hinge_loss(truth, special.logit(predicted), sample_weight=weight)
    for clip in [0.2, 1e-15]:
        yield (
            f"log_loss@{clip}",
            sk.log_loss(truth, predicted.clip(clip, 1 - clip), sample_weight=weight),
        )
    fpr, tpr, _ = sk.roc_curve(truth, predicted, sample_weight=weight)
    yield "ks", abs(tpr - fpr).max()
    yield "ece", compute_ece(truth, predicted, weight)


def compute_probability_metrics(rows: Rows) -> NamedValues:
    truth = rows.label
    predicted = rows.probabilities
    weight = rows.weight
    functions = {
        "log_loss": sk.log_loss,
        "brier": sk.brier_score_loss,
        "d2_log_loss": sk.d2_log_loss_score,
        "d2_brier": sk.d2_brier_score,
    }
    yield from call_each(functions, truth, predicted, sample_weight=weight)
    yield "roc_auc", sk.roc_auc_score(truth == 1, predicted[:, 1], sample_weight=weight)
    if predicted.shape[1] == 2:
        yield "ece", compute_ece(truth == 1, predicted[:, 1], weight)
        return
    yield "ece", compute_ece(truth == predicted.argmax(axis=1), predicted.max(axis=1), weight)
    yield "hinge", sk.hinge_loss(truth, np.log(predicted), sample_weight=weight)
    yield "top_k@2", sk.top_k_accuracy_score(truth, predicted, k=2, sample_weight=weight)
    yield "roc_auc_ovr", sk.roc_auc_score(truth, predicted, multi_class="ovr", sample_weight=weight)
    if rows.has_integer_weights():
        rows = rows.repeat_by_weight()
        yield "roc_auc_ovo", sk.roc_auc_score(rows.label, rows.probabilities, multi_class="ovo")


def compute_multilabel_metrics(rows: Rows) -> NamedValues:
    truth = rows.tags
    predicted = rows.predicted_tags
    weight = rows.weight
    functions = {"accuracy": sk.accuracy_score, "hamming_loss": sk.hamming_loss}
    yield from call_each(functions, truth, predicted, sample_weight=weight)
    for average in ["macro", "micro", "weighted", "samples"]:
        yield from compute_averaged_metrics(truth, predicted, weight, average)


def compute_clustering_metrics(rows: Rows) -> NamedValues:
    if not rows.has_integer_weights():
        return
    rows = rows.repeat_by_weight()
    supervised_metrics = """rand adjusted_rand mutual_info normalized_mutual_info
        adjusted_mutual_info homogeneity completeness v_measure fowlkes_mallows"""
    for name in supervised_metrics.split():
        yield name, getattr(sk, f"{name}_score")(rows.label, rows.predicted_label)
    for name in ["silhouette", "calinski_harabasz", "davies_bouldin"]:
        yield name, getattr(sk, f"{name}_score")(rows.features, rows.predicted_label)


def compute_curves(rows: Rows) -> dict[str, Any]:
    truth = rows.label == 1
    predicted = rows.score
    weight = rows.weight
    fpr, tpr, thresholds = sk.roc_curve(
        truth, predicted, sample_weight=weight, drop_intermediate=False
    )
    precision, recall, _ = sk.precision_recall_curve(truth, predicted, sample_weight=weight)
    columns = [thresholds[1:], fpr[1:], tpr[1:], precision[-2::-1], recall[-2::-1]]
    return {"curve": np.column_stack(columns).tolist()}


def main() -> None:
    warnings.simplefilter("ignore")
    rng = np.random.default_rng(0)
    weights = [np.ones(45), rng.integers(0, 4, 50) * 1.0, rng.uniform(0.1, 3, 40).round(3)]
    families = {
        "regression": compute_regression_metrics,
        "labels": compute_label_metrics,
        "scores": compute_score_metrics,
        "probabilities": compute_probability_metrics,
        "tags": compute_multilabel_metrics,
        "clusters": compute_clustering_metrics,
    }
    with OUTPUT_PATH.open("w") as output:
        for rows in (
            generate_rows(rng, class_count, weight) for class_count in [2, 4] for weight in weights
        ):
            columns = {field.name: getattr(rows, field.name).tolist() for field in fields(rows)}
            records = [dict(zip(columns, row)) for row in zip(*columns.values(), strict=True)]
            values = [
                [family, name, float(value)]
                for family, compute in families.items()
                for name, value in compute(rows)
            ]
            case = {"rows": records, "values": values} | compute_curves(rows)
            print(json.dumps(case, separators=(",", ":")), file=output)


if __name__ == "__main__":
    main()
