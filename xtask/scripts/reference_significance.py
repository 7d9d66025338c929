# /// script
# requires-python = ">=3.11"
# dependencies = ["mlxtend==0.25.0", "numpy==2.4.6", "scipy==1.17.1", "statsmodels==0.15.0"]
# ///
"""Writes tests and their results to crates/evalcore/tests/reference/significance.jsonl."""

import json
from collections.abc import Iterator
from itertools import product
from pathlib import Path
from typing import Any

import numpy as np
from mlxtend import evaluate
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import anova_lm
from statsmodels.stats.contingency_tables import mcnemar
from statsmodels.stats.multitest import multipletests
from statsmodels.stats.proportion import proportion_confint

OUTPUT_PATH = Path(__file__).parents[2] / "crates/evalcore/tests/reference/significance.jsonl"

Cases = Iterator[tuple[str, list[Any], Any]]


def unpack_result(result: Any) -> list[float]:
    return [result.statistic, result.pvalue]


def generate_count_cases() -> Cases:
    for a, b in [(1, 9), (40, 25), (0, 60), (500_020_000, 499_980_000)]:
        table = [[0.0, a], [b, 0.0]]
        yield "mcnemar", [a, b], unpack_result(mcnemar(table, exact=True))
        yield "mcnemar_chi_squared", [a, b], unpack_result(mcnemar(table, exact=False))
        yield "wilson", [a, a + b], proportion_confint(a, a + b, method="wilson")
    trials = [(6, 10, 0.3), (0, 12, 0.3), (3, 10, 0.3), (7, 20, 0.5), (99_985_000, 10**9, 0.1)]
    for (error_count, row_count, rate), alternative in product(
        trials, ["two-sided", "less", "greater"]
    ):
        result = stats.binomtest(error_count, row_count, rate, alternative=alternative)
        yield "binomial_test", [error_count, row_count, rate, alternative], unpack_result(result)


class StubEstimator:
    """An estimator that returns the given `scores` on successive splits."""

    def __init__(self, scores: Any) -> None:
        self.scores = iter(scores)

    def fit(self, *_: Any) -> None:
        pass

    def pop_score(self, *_: Any) -> Any:
        return next(self.scores)


def generate_split_cases(rng: np.random.Generator) -> Cases:
    a, b = rng.normal([[0.82], [0.8]], 0.02, (2, 10))
    paired = stats.ttest_rel(a, b)
    one_sample = stats.ttest_1samp(a, 0.8)
    yield "paired", [a, b], [*unpack_result(paired), *paired.confidence_interval()]
    yield (
        "stated",
        [a, 0.8],
        [*unpack_result(one_sample), *np.subtract(one_sample.confidence_interval(), 0.8)],
    )
    five_by_two = {"t": evaluate.paired_ttest_5x2cv, "f": evaluate.combined_ftest_5x2cv}
    for name, test in five_by_two.items():
        result = test(
            StubEstimator(a),
            StubEstimator(b),
            np.eye(4),
            np.arange(4),
            scoring=StubEstimator.pop_score,
        )
        yield f"five_by_two_{name}", [a, b], result


def generate_dataset_cases(rng: np.random.Generator) -> Cases:
    for row_count in [6, 25, 120]:
        a, b = rng.normal([[0.3], [0.0]], 1, (2, row_count)).round(6)
        yield "wilcoxon", [a, b], unpack_result(stats.wilcoxon(a, b, method="exact"))
    a, b = rng.integers(0, 5, (2, 13))
    yield "wilcoxon", [a, b], unpack_result(stats.wilcoxon(a, b, method=stats.PermutationMethod()))

    for row_count, model_count in [(6, 3), (30, 7)]:
        scores = rng.integers(0, 6, (row_count, model_count)) + np.arange(model_count) // 2
        ranks = stats.rankdata(-scores, axis=1)
        friedman = stats.friedmanchisquare(*scores.T)
        # Iman and Davenport's statistic is the two-way analysis of variance of the ranks.
        table = {"rank": ranks.ravel(), "model": [*range(model_count)] * row_count}
        table["set"] = np.repeat(range(row_count), model_count)
        anova = anova_lm(ols("rank ~ C(model) + C(set)", table).fit()).loc["C(model)"]
        results = [*unpack_result(friedman), anova["F"], anova["PR(>F)"], *ranks.mean(axis=0)]
        yield "friedman", list(scores), results
    for model_count, level in product([2, 3, 10, 200], [0.9, 0.95, 0.999]):
        quantile = stats.studentized_range.ppf(level, model_count, np.inf) / np.sqrt(2)
        yield "nemenyi_quantile", [model_count, level], [quantile]

    p_values = rng.random(8) ** 3
    yield "holm", [p_values], multipletests(p_values, method="holm")[1]
    truth = rng.integers(0, 3, 60)
    predictions = [np.where(rng.random(60) < accuracy, truth, 0) for accuracy in [0.5, 0.6, 0.8]]
    yield "cochran_q", [truth, *predictions], evaluate.cochrans_q(truth, *predictions)


def main() -> None:
    rng = np.random.default_rng(0)
    with OUTPUT_PATH.open("w") as output:
        for function, arguments, values in [
            *generate_count_cases(),
            *generate_split_cases(rng),
            *generate_dataset_cases(rng),
        ]:
            case = {"function": function, "arguments": arguments, "values": values}
            print(json.dumps(case, default=lambda array: array.tolist()), file=output)


if __name__ == "__main__":
    main()
