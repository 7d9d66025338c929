"""The peers' calls for the benchmarks in `src/targets/metrics.rs`."""

from collections.abc import Callable
from typing import Any

from harness import Array, Call, Data, measure_min_seconds, register_peer

MSE_BENCHMARKS = ("mse-100", "mse-10k", "mse-large")
AUC_BENCHMARKS = ("auc-10k", "auc-distinct", "auc-tied")
RESAMPLE_COUNT = 1000


@register_peer("scikit-learn", *MSE_BENCHMARKS)
def prepare_sklearn_mse(data: Data) -> Call:
    from sklearn.metrics import mean_squared_error

    truth = data.truth
    predicted = data.predicted
    return lambda: [mean_squared_error(truth, predicted)]


@register_peer("fastdist", *MSE_BENCHMARKS)
def prepare_fastdist_mse(data: Data) -> Call:
    from fastdist.fastdist import mean_squared_error

    truth = data.truth
    predicted = data.predicted
    mean_squared_error(truth, predicted)  # Triggers JIT compilation.
    return lambda: [mean_squared_error(truth, predicted)]


def bind_polars_query(frame: Any, expressions: list[Any], engine: str) -> Call:
    return lambda: frame.lazy().select(expressions).collect(engine=engine).row(0)


def bind_fastest_polars_query(frame: Any, expressions: list[Any]) -> Call:
    """Polars has two engines, and which is faster depends on the query."""
    calls = [bind_polars_query(frame, expressions, engine) for engine in ("in-memory", "streaming")]
    return min(calls, key=lambda call: measure_min_seconds(call, 0.2))


def build_polars_error_expressions() -> dict[str, Any]:
    import polars as pl

    truth = pl.col("y_true")
    error = pl.col("y_pred") - truth
    mse = (error * error).mean()
    return {
        "mse": mse,
        "rmse": mse.sqrt(),
        "mae": error.abs().mean(),
        "r2": 1 - mse / truth.var(ddof=0),
        "mape": (error / truth).abs().mean(),
    }


def bind_polars_errors(data: Data, *names: str) -> Call:
    import polars as pl

    frame = pl.DataFrame({"y_true": data.truth, "y_pred": data.predicted})
    return bind_fastest_polars_query(
        frame, [build_polars_error_expressions()[name].alias(name) for name in names]
    )


@register_peer("Polars", "mse-large")
def prepare_polars_mse(data: Data) -> Call:
    return bind_polars_errors(data, "mse")


@register_peer("Polars", "errors")
def prepare_polars_five(data: Data) -> Call:
    return bind_polars_errors(data, "mse", "rmse", "mae", "r2", "mape")


def compute_sklearn_errors(truth: Array, predicted: Array) -> list[float]:
    """Return MSE, MAE, R² and MAPE."""
    from sklearn import metrics

    functions = (
        metrics.mean_squared_error,
        metrics.mean_absolute_error,
        metrics.r2_score,
        metrics.mean_absolute_percentage_error,
    )
    return [metric(truth, predicted) for metric in functions]


@register_peer("scikit-learn", "errors")
def prepare_sklearn_five(data: Data) -> Call:
    # Keeps the import out of the timed call.
    compute_sklearn_errors(data.truth[:2], data.predicted[:2])

    def call() -> list[float]:
        mse, *others = compute_sklearn_errors(data.truth, data.predicted)
        return [mse, mse**0.5, *others]

    return call


def compute_macro_averages(counts: Array) -> list[float]:
    correct = counts.diagonal()
    true = counts.sum(1)
    predicted = counts.sum(0)
    rates = correct / predicted, correct / true, 2 * correct / (true + predicted)
    return [rate.mean() for rate in rates]


def count_pairs(rows: Array, columns: Array) -> Array:
    import numpy as np

    size = max(rows.max(), columns.max()) + 1
    return np.bincount(rows * size + columns, minlength=size * size).reshape(size, size)


@register_peer("scikit-learn", "confusion")
def prepare_sklearn_confusion(data: Data) -> Call:
    from sklearn.metrics import confusion_matrix

    truth = data.labels
    predicted = data.predicted_labels
    return lambda: compute_macro_averages(confusion_matrix(truth, predicted))


@register_peer("DuckDB", "confusion")
def prepare_duckdb_confusion(data: Data) -> Call:
    import duckdb
    import numpy as np
    import pyarrow as pa

    database = duckdb.connect()
    database.register("arrays", pa.table({"t": data.labels, "p": data.predicted_labels}))
    database.execute("create table labels as from arrays")

    def call() -> list[float]:
        cells = np.array(
            database.execute("select t, p, count(*) from labels group by all").fetchall()
        )
        counts = np.zeros(cells[:, :2].max(0) + 1)
        counts[cells[:, 0], cells[:, 1]] = cells[:, 2]
        return compute_macro_averages(counts)

    return call


@register_peer("by hand", "confusion")
def prepare_numpy_confusion(data: Data) -> Call:
    truth = data.labels
    predicted = data.predicted_labels
    return lambda: compute_macro_averages(count_pairs(truth, predicted))


def bind_score_metric(metric: Callable[[Array, Array], float], data: Data) -> Call:
    labels = data.labels.astype(bool)
    scores = data.predicted
    return lambda: [metric(labels, scores)]


@register_peer("scikit-learn", *AUC_BENCHMARKS)
def prepare_sklearn_auc(data: Data) -> Call:
    from sklearn.metrics import roc_auc_score

    return bind_score_metric(roc_auc_score, data)


@register_peer("scors", *AUC_BENCHMARKS)
def prepare_scors_auc(data: Data) -> Call:
    from scors import roc_auc

    return bind_score_metric(roc_auc, data)


@register_peer("rapidstats", *AUC_BENCHMARKS)
def prepare_rapidstats_auc(data: Data) -> Call:
    from rapidstats.metrics import roc_auc

    return bind_score_metric(roc_auc, data)


@register_peer("polars-ds", *AUC_BENCHMARKS)
def prepare_polars_ds_auc(data: Data) -> Call:
    import polars as pl
    from polars_ds import query_roc_auc

    frame = pl.DataFrame({"truth": data.labels.astype("uint32"), "score": data.predicted})
    return bind_polars_query(frame, [query_roc_auc("truth", "score")], "in-memory")


def sort_labels_by_score(labels: Array, scores: Array) -> Array:
    """Return `labels` by ascending score. Only for distinct scores from 0 to 1."""
    keys = scores.view("uint64") << 1
    keys |= labels
    keys.sort()
    return keys.astype("uint8") & 1


def compute_auc(labels: Array) -> float:
    positive_ranks = labels.view(bool).nonzero()[0]
    positive_count = len(positive_ranks)
    concordant_count = positive_ranks.sum() - positive_count * (positive_count - 1) / 2
    return float(concordant_count / positive_count / (len(labels) - positive_count))


def compute_average_precision(labels: Array) -> float:
    import numpy as np

    at_or_above = len(labels) - labels.view(bool).nonzero()[0]
    return float((np.arange(len(at_or_above), 0, -1) / at_or_above).mean())


@register_peer("by hand", "auc-10k", "auc-distinct")
def prepare_numpy_auc(data: Data) -> Call:
    return bind_score_metric(lambda *columns: compute_auc(sort_labels_by_score(*columns)), data)


@register_peer("by hand", "auc-tied")
def prepare_numpy_tied_auc(data: Data) -> Call:
    import numpy as np

    def compute_statistic(labels: Array, scores: Array) -> float:
        cells = (scores * 1000 + 0.5).astype("int64") * 2 + labels
        negatives, positives = np.bincount(cells, minlength=2002).reshape(-1, 2).T
        concordant_count = positives @ (negatives.cumsum() - negatives / 2)
        return float(concordant_count / positives.sum() / negatives.sum())

    return bind_score_metric(compute_statistic, data)


@register_peer("scikit-learn", "average-precision")
def prepare_sklearn_average_precision(data: Data) -> Call:
    from sklearn.metrics import average_precision_score

    return bind_score_metric(average_precision_score, data)


@register_peer("scors", "average-precision")
def prepare_scors_average_precision(data: Data) -> Call:
    from scors import average_precision

    return bind_score_metric(average_precision, data)


@register_peer("rapidstats", "average-precision")
def prepare_rapidstats_average_precision(data: Data) -> Call:
    from rapidstats.metrics import average_precision

    return bind_score_metric(average_precision, data)


@register_peer("by hand", "average-precision")
def prepare_numpy_average_precision(data: Data) -> Call:
    return bind_score_metric(
        lambda *columns: compute_average_precision(sort_labels_by_score(*columns)), data
    )


def bind_percentile_bootstrap(row_count: int, statistic: Callable[[Array], float]) -> Call:
    """Return a call that computes the bootstrap interval of `statistic` of the row indices."""
    import numpy as np

    rng = np.random.default_rng(0)

    def call() -> Array:
        values = [statistic(rng.integers(row_count, size=row_count)) for _ in range(RESAMPLE_COUNT)]
        return np.percentile(values, [2.5, 97.5])

    return call


def bind_sklearn_bootstrap(name: str, truth: Array, predicted: Array) -> Call:
    from sklearn import metrics

    metric = getattr(metrics, name)
    return bind_percentile_bootstrap(len(truth), lambda rows: metric(truth[rows], predicted[rows]))


@register_peer("scikit-learn", "bootstrap-auc")
def prepare_sklearn_bootstrap_auc(data: Data) -> Call:
    return bind_sklearn_bootstrap("roc_auc_score", data.labels, data.predicted)


@register_peer("scikit-learn", "bootstrap-f1")
def prepare_sklearn_bootstrap_f1(data: Data) -> Call:
    return bind_sklearn_bootstrap("f1_score", data.labels, data.predicted_labels)


@register_peer("scikit-learn", "bootstrap-mse")
def prepare_sklearn_bootstrap_mse(data: Data) -> Call:
    return bind_sklearn_bootstrap("mean_squared_error", data.truth, data.predicted)


def create_rapidstats_bootstrap(sampling: Any = "multinomial") -> Any:
    from rapidstats import Bootstrap

    return Bootstrap(iterations=RESAMPLE_COUNT, seed=0, sampling_method=sampling)


@register_peer("rapidstats", "bootstrap-auc")
def prepare_rapidstats_bootstrap_auc(data: Data) -> Call:
    bootstrap = create_rapidstats_bootstrap()
    labels = data.labels.astype(bool)
    scores = data.predicted
    return lambda: bootstrap.roc_auc(labels, scores)[::2]


@register_peer("rapidstats (Poisson)", "bootstrap-auc")
def prepare_rapidstats_poisson_auc(data: Data) -> Call:
    """Poisson counts let it sort once. Its resamples then vary in size."""
    bootstrap = create_rapidstats_bootstrap("poisson")
    labels = data.labels.astype(bool)
    scores = data.predicted
    return lambda: bootstrap.roc_auc(labels, scores)[::2]


@register_peer("rapidstats", "bootstrap-f1")
def prepare_rapidstats_bootstrap_f1(data: Data) -> Call:
    truth = data.labels.astype(bool)
    predicted = data.predicted_labels.astype(bool)
    bootstrap = create_rapidstats_bootstrap()
    return lambda: bootstrap.confusion_matrix(truth, predicted).fbeta[::2]


@register_peer("rapidstats", "bootstrap-mse")
def prepare_rapidstats_bootstrap_mse(data: Data) -> Call:
    bootstrap = create_rapidstats_bootstrap()
    truth = data.truth
    predicted = data.predicted
    return lambda: bootstrap.mean_squared_error(truth, predicted)[::2]


@register_peer("by hand", "bootstrap-auc")
def prepare_numpy_bootstrap_auc(data: Data) -> Call:
    import numpy as np

    labels = data.labels.astype(bool)
    scores = data.predicted

    def call() -> Array:
        positive_ranks = sort_labels_by_score(labels, scores).view(bool).nonzero()[0]
        positive_count = len(positive_ranks)
        lower_negative_counts = positive_ranks - np.arange(len(positive_ranks))

        def compute_statistic(rows: Array) -> float:
            # The positive rows come first, and each class is in the order of its scores.
            multiplicities = np.bincount(rows, minlength=len(labels))
            cumulative_negatives = np.concatenate(([0], multiplicities[positive_count:].cumsum()))
            return float(
                multiplicities[:positive_count]
                @ cumulative_negatives[lower_negative_counts]
                / cumulative_negatives[-1]
                / (len(rows) - cumulative_negatives[-1])
            )

        return bind_percentile_bootstrap(len(labels), compute_statistic)()

    return call


@register_peer("by hand", "bootstrap-f1")
def prepare_numpy_bootstrap_f1(data: Data) -> Call:
    import numpy as np

    truth = data.labels
    predicted = data.predicted_labels
    rng = np.random.default_rng(0)

    def call() -> Array:
        proportions = np.bincount(2 * truth + predicted) / len(truth)
        _, fp, fn, tp = rng.multinomial(len(truth), proportions, RESAMPLE_COUNT).T
        return np.percentile(2 * tp / (2 * tp + fp + fn), [2.5, 97.5])

    return call


def bind_clustering_metric(metric: Callable[[Array, Array], float], data: Data) -> Call:
    truth = data.labels
    clusters = data.predicted_labels
    return lambda: [metric(truth, clusters)]


@register_peer("scikit-learn", "adjusted-rand")
def prepare_sklearn_rand(data: Data) -> Call:
    from sklearn.metrics import adjusted_rand_score

    return bind_clustering_metric(adjusted_rand_score, data)


@register_peer("genieclust", "adjusted-rand")
def prepare_genieclust_rand(data: Data) -> Call:
    from genieclust.compare_partitions import adjusted_rand_score

    return bind_clustering_metric(adjusted_rand_score, data)


@register_peer("by hand", "adjusted-rand")
def prepare_numpy_rand(data: Data) -> Call:
    def compute_adjusted_rand(truth: Array, clusters: Array) -> float:
        counts = count_pairs(truth, clusters).astype(float)
        sizes = counts, counts.sum(0), counts.sum(1), counts.sum()
        joint_pairs, column_pairs, row_pairs, total_pairs = (
            (size * (size - 1)).sum() / 2 for size in sizes
        )
        expected_pairs = row_pairs * column_pairs / total_pairs
        return float(
            (joint_pairs - expected_pairs) / ((row_pairs + column_pairs) / 2 - expected_pairs)
        )

    return bind_clustering_metric(compute_adjusted_rand, data)


@register_peer("scikit-learn", "adjusted-mutual-info")
def prepare_sklearn_mutual_info(data: Data) -> Call:
    from sklearn.metrics import adjusted_mutual_info_score

    return bind_clustering_metric(adjusted_mutual_info_score, data)


@register_peer("genieclust", "adjusted-mutual-info")
def prepare_genieclust_mutual_info(data: Data) -> Call:
    from genieclust.compare_partitions import adjusted_mi_score

    return bind_clustering_metric(adjusted_mi_score, data)


@register_peer("scikit-learn", "silhouette")
def prepare_sklearn_silhouette(data: Data) -> Call:
    from sklearn.metrics import silhouette_score

    features = data.matrix
    clusters = data.labels
    return lambda: [silhouette_score(features, clusters)]


@register_peer("by hand", "silhouette")
def prepare_numpy_silhouette(data: Data) -> Call:
    import numpy as np

    features = data.matrix
    clusters = data.labels

    def call() -> list[float]:
        order = clusters.argsort()
        x = features[order]
        sorted_clusters = clusters[order]
        sizes = np.bincount(clusters)
        norms = (x * x).sum(1)
        ones = np.ones(len(x))
        rows = np.arange(len(x))
        left = np.c_[-2 * x, norms, ones]
        right = np.c_[x, ones, norms].T.copy()
        sums = np.empty((len(x), len(sizes)))
        for start in range(0, len(x), 64):
            squares = left[start : start + 64] @ right
            np.fill_diagonal(squares[:, start:], 0)
            distances = np.sqrt(squares, out=squares)
            sums[start : start + 64] = np.add.reduceat(distances, sizes.cumsum() - sizes, axis=1)
        within = sums[rows, sorted_clusters] / (sizes[sorted_clusters] - 1)
        sums[rows, sorted_clusters] = np.inf
        nearest = (sums / sizes).min(1)
        return [((nearest - within) / np.maximum(within, nearest)).mean()]

    return call
