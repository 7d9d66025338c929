# /// script
# requires-python = ">=3.11"
# dependencies = ["scipy==1.17.1"]
# ///
"""Writes SciPy's reference values to crates/evalcore/tests/reference/distributions.jsonl."""

import json
import math
from collections.abc import Iterator
from itertools import product
from pathlib import Path

from scipy import stats

OUTPUT_PATH = Path(__file__).parents[2] / "crates/evalcore/tests/reference/distributions.jsonl"
DEGREES_OF_FREEDOM = [1, 1.37, 2, 4.5, 29, 480.2, 1000, 3e4, 1e7, 1e9]
PROBABILITIES = [1e-9, 0.025, 0.6, 0.975, 0.9995]


def generate_cases() -> Iterator[tuple[str, list[float], float]]:
    for p in PROBABILITIES:
        yield "normal_quantile", [p], stats.norm.ppf(p)
    for z in [-3, 1e-3, 0.9, 1.96, 8, 30]:
        yield "normal_tail", [z], stats.norm.sf(z)
    for p, df in product(PROBABILITIES, DEGREES_OF_FREEDOM):
        yield "t_quantile", [p, df], stats.t.ppf(p, df)
    for t, df in product([-2, 0.01, 1.1, 1.8, 12], DEGREES_OF_FREEDOM):
        yield "t_tail", [t, df], stats.t.sf(t, df)
    for ratio, df in product([0.1, 1, 1.4], [1, 2, 9, 999]):
        x = ratio * df
        yield "chi_squared_tail", [x, df], stats.chi2.sf(x, df)
    for f, numerator_df, denominator_df in product([0.3, 1.05, 7], [2, 10, 99], [5, 700, 1e7]):
        yield (
            "f_tail",
            [f, numerator_df, denominator_df],
            stats.f.sf(f, numerator_df, denominator_df),
        )
    for trial_count, rate, z in product([12, 1000, 10**7, 10**9], [0.5, 0.02], [-6, -1, 0, 2, 9]):
        success_count = round(trial_count * rate + z * math.sqrt(trial_count * rate * (1 - rate)))
        if 0 <= success_count <= trial_count:
            binomial = stats.binom(trial_count, rate)
            yield (
                "binomial_at_least",
                [success_count, trial_count, rate],
                binomial.sf(success_count - 1),
            )
            yield (
                "binomial_at_most",
                [success_count, trial_count, rate],
                binomial.cdf(success_count),
            )


if __name__ == "__main__":
    with OUTPUT_PATH.open("w") as output:
        for function, arguments, value in generate_cases():
            case = {"function": function, "arguments": arguments, "value": float(value)}
            print(json.dumps(case), file=output)
