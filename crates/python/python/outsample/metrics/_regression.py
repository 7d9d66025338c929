"""Regression metrics."""

import math
import sys
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import ArrayLike

from outsample._errors import InputError
from outsample.metrics import _kernels
from outsample.metrics._arguments import (
    FLOAT32,
    FLOAT64,
    Array,
    check_option,
    check_same_shape,
    check_shape,
    read_number,
    read_weights,
    to_floats,
    to_vector,
)
from outsample.metrics._kernels import Metric
from outsample.metrics._warnings import warn_undefined

Multioutput: TypeAlias = Literal["raw_values", "uniform_average"] | ArrayLike
VarianceMultioutput: TypeAlias = Literal["variance_weighted"] | Multioutput

_MSE = Metric("mse")
_RMSE = Metric("rmse")
_MAE = Metric("mae")
_MSLE = Metric("msle")
_RMSLE = Metric("rmsle")
_MEDIAN_AE = Metric("median_ae")
_MAX_ERROR = Metric("max_error")
_R2 = Metric("r2")
_EXPLAINED_VARIANCE = Metric("explained_variance")

_MULTIOUTPUT_OPTIONS = ("raw_values", "uniform_average")


def _read_targets(
    y_true: Any, y_pred: Any, sample_weight: Any
) -> tuple[Array, Array, Array | None]:
    """Return two float arrays of one shape, and the weights. The kernels check the values."""
    truth = to_floats(y_true, "y_true")
    predicted = to_floats(y_pred, "y_pred")
    row_count = len(truth)
    if not (truth.ndim == predicted.ndim == 1 and 0 < row_count == len(predicted)):
        check_shape(truth, "y_true")
        check_shape(predicted, "y_pred", row_count)
        truth = truth.reshape(row_count, -1)
        predicted = predicted.reshape(row_count, -1)
        check_same_shape(predicted, "y_pred", truth.shape)
    return truth, predicted, read_weights(sample_weight, row_count)


def _combine_outputs(
    values: list[float], multioutput: Any, arguments: tuple[Any, ...]
) -> float | Array:
    """Apply `multioutput` to the outputs' `values`. `arguments` determine an array's dtype."""
    weights = None
    if isinstance(multioutput, str):
        if multioutput == "uniform_average" and len(values) == 1:
            return values[0]
        check_option(multioutput, "multioutput", _MULTIOUTPUT_OPTIONS)
        if multioutput == "raw_values":
            dtypes = {getattr(argument, "dtype", None) for argument in arguments}
            is_single = FLOAT32 in dtypes and FLOAT64 not in dtypes
            return np.array(values, FLOAT32 if is_single else FLOAT64)
    elif len(values) == 1:
        raise InputError("`multioutput` can be an array of weights only with 2 or more outputs")
    else:
        weights = read_weights(multioutput, len(values), "multioutput")
        # The kernel skips an output of weight 0, but `force_finite=False` asks for its NaN.
        if weights is not None and not np.isfinite(values)[weights == 0].all():
            return math.nan
    return _kernels.compute_mean(np.array(values), weights)


def _compute_error(
    metric: Metric, y_true: Any, y_pred: Any, sample_weight: Any, multioutput: Any
) -> float | Array:
    truth, predicted, weights = _read_targets(y_true, y_pred, sample_weight)
    values = _kernels.compute_errors(metric, truth, predicted, weights)
    return _combine_outputs(values, multioutput, (y_true, y_pred, sample_weight))


def _compute_single_output_error(
    metric: Metric, y_true: Any, y_pred: Any, sample_weight: Any
) -> float:
    truth, predicted, weights = _read_targets(y_true, y_pred, sample_weight)
    return _kernels.compute_errors(metric, to_vector(truth, "y_true"), predicted, weights)[0]


def _compute_explained_fraction(
    metric: Metric,
    y_true: Any,
    y_pred: Any,
    sample_weight: Any,
    multioutput: Any,
    *,
    force_finite: bool,
) -> float | Array:
    """Compute R², explained variance or a D² score."""
    truth, predicted, weights = _read_targets(y_true, y_pred, sample_weight)
    values, null_deviances = _kernels.compute_explained_fractions(
        metric, truth, predicted, weights, bool(force_finite)
    )
    is_variance = metric is _R2 or metric is _EXPLAINED_VARIANCE
    if is_variance and isinstance(multioutput, str) and multioutput == "variance_weighted":
        use_variances = len(values) > 1 and any(null_deviances)
        multioutput = null_deviances if use_variances else "uniform_average"
    result = _combine_outputs(values, multioutput, (y_true, y_pred, sample_weight))
    if len(truth) < 2 and metric is not _EXPLAINED_VARIANCE:
        warn_undefined("the score is undefined with fewer than two samples: returning NaN")
        return math.nan
    return result


def _read_power(power: Any) -> float:
    value = read_number(power, "power", -math.inf)
    if 0 < value < 1 or math.isinf(value):
        raise InputError(f"`power` is {power}: it must be finite, and at most 0 or at least 1")
    return value


def mean_squared_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: Multioutput = "uniform_average",
) -> float | Array:
    """Compute the mean of the squared errors.

    Examples
    --------
    >>> mean_squared_error([1.0, 4.0], [2.0, 1.0])
    5.0
    """
    return _compute_error(_MSE, y_true, y_pred, sample_weight, multioutput)


def root_mean_squared_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: Multioutput = "uniform_average",
) -> float | Array:
    """Compute the square root of each output's mean squared error.

    Examples
    --------
    >>> root_mean_squared_error([1.0, 4.0], [3.0, 2.0])
    2.0
    """
    return _compute_error(_RMSE, y_true, y_pred, sample_weight, multioutput)


def mean_absolute_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: Multioutput = "uniform_average",
) -> float | Array:
    """Compute the mean of the absolute errors.

    Examples
    --------
    >>> mean_absolute_error([1.0, 4.0], [2.0, 1.0])
    2.0
    """
    return _compute_error(_MAE, y_true, y_pred, sample_weight, multioutput)


def mean_squared_log_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: Multioutput = "uniform_average",
) -> float | Array:
    """Compute the mean squared error of `log(1 + y)`. All values must be above -1.

    Examples
    --------
    >>> mean_squared_log_error([0.0, 3.0], [1.0, 1.0])
    0.4804...
    """
    return _compute_error(_MSLE, y_true, y_pred, sample_weight, multioutput)


def root_mean_squared_log_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: Multioutput = "uniform_average",
) -> float | Array:
    """Compute the root mean squared error of `log(1 + y)`. All values must be above -1.

    Examples
    --------
    >>> root_mean_squared_log_error([0.0, 3.0], [1.0, 1.0])
    0.6931...
    """
    return _compute_error(_RMSLE, y_true, y_pred, sample_weight, multioutput)


def median_absolute_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    multioutput: Multioutput = "uniform_average",
    sample_weight: ArrayLike | None = None,
) -> float | Array:
    """Compute the median of the absolute errors.

    Examples
    --------
    >>> median_absolute_error([1.0, 4.0, 9.0], [2.0, 1.0, 0.0])
    3.0
    """
    return _compute_error(_MEDIAN_AE, y_true, y_pred, sample_weight, multioutput)


def mean_absolute_percentage_error(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: Multioutput = "uniform_average",
) -> float | Array:
    """Compute the mean of `|y_pred - y_true| / |y_true|`, as a fraction.

    The denominator is at least 2.2e-16, so a true value of 0 gives a very large result.

    Examples
    --------
    >>> mean_absolute_percentage_error([1.0, 4.0], [2.0, 1.0])
    0.875
    """
    truth, predicted, weights = _read_targets(y_true, y_pred, sample_weight)
    values = _kernels.compute_floored_mape(truth, predicted, weights, sys.float_info.epsilon)
    return _combine_outputs(values, multioutput, (y_true, y_pred, sample_weight))


def mean_pinball_loss(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    alpha: float = 0.5,
    multioutput: Multioutput = "uniform_average",
) -> float | Array:
    """Compute the loss of predictions of the `alpha` quantile, with `alpha` from 0 to 1.

    Examples
    --------
    >>> mean_pinball_loss([1.0, 4.0], [2.0, 1.0], alpha=0.75)
    1.25
    """
    metric = Metric(f"pinball@{read_number(alpha, 'alpha', 0, 1)}")
    return _compute_error(metric, y_true, y_pred, sample_weight, multioutput)


def max_error(y_true: ArrayLike, y_pred: ArrayLike) -> float:
    """Compute the maximum absolute error of a single output.

    Examples
    --------
    >>> max_error([1.0, 4.0], [2.0, 1.0])
    3.0
    """
    return _compute_single_output_error(_MAX_ERROR, y_true, y_pred, None)


def mean_tweedie_deviance(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    power: float = 0,
) -> float:
    """Compute the mean Tweedie deviance of a single output.

    `power` is 0 for the normal, 1 for the Poisson and 2 for the gamma distribution, and cannot be
    between 0 and 1. Unless it is 0, `y_pred` must be positive. `y_true` must be nonnegative if
    `power` is at least 1, and positive if it is at least 2.

    Examples
    --------
    >>> mean_tweedie_deviance([1.0, 4.0], [2.0, 1.0], power=3)
    1.25
    """
    metric = Metric(f"tweedie_deviance@{_read_power(power)}")
    return _compute_single_output_error(metric, y_true, y_pred, sample_weight)


def mean_poisson_deviance(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """Compute `mean_tweedie_deviance` with `power=1`.

    Examples
    --------
    >>> mean_poisson_deviance([1.0, 4.0], [2.0, 1.0])
    2.85...
    """
    return mean_tweedie_deviance(y_true, y_pred, sample_weight=sample_weight, power=1)


def mean_gamma_deviance(
    y_true: ArrayLike, y_pred: ArrayLike, *, sample_weight: ArrayLike | None = None
) -> float:
    """Compute `mean_tweedie_deviance` with `power=2`.

    Examples
    --------
    >>> mean_gamma_deviance([1.0, 4.0], [2.0, 1.0])
    1.80...
    """
    return mean_tweedie_deviance(y_true, y_pred, sample_weight=sample_weight, power=2)


def r2_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: VarianceMultioutput = "uniform_average",
    force_finite: bool = True,
) -> float | Array:
    """Compute the coefficient of determination: 1 - MSE / variance of `y_true`.

    If `y_true` is constant, the score is 1 for perfect predictions and 0 otherwise; with
    `force_finite=False` it is NaN and -inf. `multioutput="variance_weighted"` weights each output
    by its variance.

    Examples
    --------
    >>> r2_score([1.0, 5.0], [2.0, 6.0])
    0.75
    """
    return _compute_explained_fraction(
        _R2, y_true, y_pred, sample_weight, multioutput, force_finite=force_finite
    )


def explained_variance_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: VarianceMultioutput = "uniform_average",
    force_finite: bool = True,
) -> float | Array:
    """Compute 1 - variance of the errors / variance of `y_true`. See `r2_score` for the options.

    Examples
    --------
    >>> explained_variance_score([1.0, 5.0], [2.0, 6.0])
    1.0
    """
    return _compute_explained_fraction(
        _EXPLAINED_VARIANCE, y_true, y_pred, sample_weight, multioutput, force_finite=force_finite
    )


def d2_tweedie_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    power: float = 0,
) -> float:
    """Compute 1 - `mean_tweedie_deviance` / that of predicting the mean of `y_true`.

    Examples
    --------
    >>> d2_tweedie_score([1.0, 5.0], [2.0, 6.0])
    0.75
    """
    metric = Metric(f"d2_tweedie@{_read_power(power)}")
    truth = to_vector(to_floats(y_true, "y_true"), "y_true")
    return float(
        _compute_explained_fraction(
            metric, truth, y_pred, sample_weight, "uniform_average", force_finite=False
        )
    )


def d2_pinball_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    alpha: float = 0.5,
    multioutput: Multioutput = "uniform_average",
) -> float | Array:
    """Compute 1 - `mean_pinball_loss` / that of predicting the `alpha` quantile of `y_true`.

    Examples
    --------
    >>> d2_pinball_score([1.0, 5.0], [2.0, 6.0], alpha=0.75)
    0.5
    """
    metric = Metric(f"d2_pinball@{read_number(alpha, 'alpha', 0, 1)}")
    return _compute_explained_fraction(
        metric, y_true, y_pred, sample_weight, multioutput, force_finite=True
    )


def d2_absolute_error_score(
    y_true: ArrayLike,
    y_pred: ArrayLike,
    *,
    sample_weight: ArrayLike | None = None,
    multioutput: Multioutput = "uniform_average",
) -> float | Array:
    """Compute 1 - `mean_absolute_error` / that of predicting the median of `y_true`.

    Examples
    --------
    >>> d2_absolute_error_score([1.0, 5.0], [2.0, 6.0])
    0.5
    """
    return d2_pinball_score(y_true, y_pred, sample_weight=sample_weight, multioutput=multioutput)
