"""The commands as functions. Each has a keyword for every flag of its command."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal

from numpy.typing import NDArray

from outsample._request import Request, expand_grid, read_table
from outsample._results import (
    CompareResult,
    DiagnoseResult,
    ScoreResult,
    SplitResult,
    TuneResult,
    ValidateResult,
)
from outsample._types import (
    Column,
    Columns,
    Data,
    Format,
    Grid,
    Label,
    LabelCase,
    LabelMap,
    Model,
    Names,
    Path,
    Scheme,
    Splits,
    Values,
)


def score(
    task: Literal["regression", "classification", "multilabel", "clustering"],
    data: Data | None = None,
    *,
    truth: Column | None = None,
    pred: Columns | None = None,
    score: Columns | None = None,
    proba: Columns | None = None,
    confidence: Column | None = None,
    logits: bool = False,
    threshold: float | str | None = None,
    group: Columns | None = None,
    time: Column | None = None,
    independent: bool = False,
    by: Column | None = None,
    fold: Column | None = None,
    bootstrap: int | None = None,
    seed: int | None = None,
    labels: str | Iterable[Label] | None = None,
    label_names: Names | None = None,
    truth_file: Data | None = None,
    id: str | None = None,
    tag_separator: str | None = None,
    features: Names | Values | None = None,
    metric: Names | None = None,
    positive: Label | None = None,
    weight: Column | None = None,
    count: Column | None = None,
    level: float = 0.95,
    intervals: bool = True,
    baseline: str | None = None,
    require: Names | None = None,
    where: Names | None = None,
    drop_missing: bool = False,
    map: LabelMap | None = None,
    label_case: LabelCase | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    header: bool = True,
    format: Format = "text",
    digits: int | None = None,
    report: Path | None = None,
    plots: Path | None = None,
    threads: int | None = None,
    figures: bool = True,
) -> ScoreResult:
    """Compute metrics with confidence intervals, and the differences between models.

    A *column* is a name in ``data``, or the values: a list, an array, a Series or a CPU tensor.
    Where several are allowed, pass a list, or a dict to name them.

    Parameters
    ----------
    task : {"regression", "classification", "multilabel", "clustering"}
        The kind of prediction.
    data : data frame, dict of arrays, path, or list of these, optional
        The table. Omit it if every column is given as values.
    truth : column, default "y_true"
        The true labels or values.
    pred : columns, default "y_pred"
        Each model's predicted labels or values.
    score : columns, default "y_score"
        Each model's score or probability of the positive class.
    proba : columns, optional
        Each model's probability of each class: a matrix whose columns are the classes 0, 1, ...
        or ``labels``; a data frame with a column for each class; or a prefix of column names.
    confidence : column, optional
        The probability of the label in ``pred``.
    logits : bool, default False
        Whether the scores or probabilities are logits.
    threshold : float or str, default 0.5
        The rule that converts scores to labels: a number, ``"youden"``, ``"f1"``,
        ``"recall:0.9"`` or ``"cost:fp=5,fn=100"``.
    group : columns, optional
        Groups whose rows are dependent, such as customers.
    time : column, optional
        Numbers or dates that order the rows in time. The errors may then be autocorrelated.
    independent : bool, default False
        Do not detect repeated identifiers or a time column.
    by : column, optional
        Also score the rows of each value of this column.
    fold : column, optional
        The fold numbers of out-of-fold predictions.
    bootstrap, seed : int, optional
        Compute BCa intervals from this many resamples, drawn with this seed.
    labels, label_names : list, optional
        The classes that the report and the averages cover, in order, and their display names.
    truth_file, id : optional
        The table with the truth, and the column on which each table of ``data`` is joined to it
        as one model.
    tag_separator : str, default ","
        For "multilabel": the separator between the labels of a string.
    features : list of str or matrix, optional
        For "clustering": the features that the clusters are evaluated on.
    metric : str or list of str, optional
        The metrics, as ``outsample metrics`` lists them. Default: a short set for the task.
    positive : label, optional
        The positive class. Default: 1 with 0 or -1, or true.
    weight, count : column, optional
        Each row's sampling weight, and the number of observations that it represents.
    level : float, default 0.95
        The confidence level of intervals and tests.
    intervals : bool, default True
        Whether to compute confidence intervals.
    baseline : str, optional
        The model that gains are measured against.
    require : str or list of str, optional
        Conditions such as ``"recall.low>=0.8"`` or ``"mae.gain>=0"``, which decide ``passed``.
    where : str or list of str, optional
        Keep the rows that meet these conditions, such as ``"price<50"``.
    drop_missing : bool, default False
        Drop the rows with a missing value in a column in use, and count them.
    map : dict, optional
        New names for labels, in the truth and the predictions.
    label_case : {"keep", "fold"}, optional
        Whether labels that differ only in case are distinct or the same.
    delimiter, decimal, encoding, sheet, header : optional
        How to parse a file. The delimiter and the decimal separator are detected by default.
    format : {"text", "json", "markdown", "csv"}, default "text"
        What ``str(result)`` gives.
    digits : int, optional
        The number of decimals that reports show.
    report, plots : path, optional
        Also write the HTML page to this file, and each figure as SVG to this directory.
    threads : int, optional
        The number of threads, which does not affect results. Default: one for each core.
    figures : bool, default True
        Whether to compute the figures that need the rows, such as ROC curves.

    Returns
    -------
    ScoreResult

    Raises
    ------
    InputError
        If the data or an argument is invalid.

    Examples
    --------
    >>> import outsample
    >>> result = outsample.score("classification", truth=[1, 0, 1, 1, 0], pred=[1, 0, 1, 0, 0])
    >>> accuracy = result.models[0].metrics["accuracy"]
    >>> accuracy.value, round(accuracy.low, 2), round(accuracy.high, 2)
    (0.8, 0.38, 0.96)
    """
    return Request("score", locals()).run(ScoreResult)


def validate(
    data: Data,
    *,
    model: Model | Sequence[Model] | Mapping[str, Model],
    target: Column | None = None,
    features: Names | None = None,
    exclude: Names | None = None,
    split: Scheme | None = None,
    folds: int | None = None,
    test_size: float | None = None,
    repeats: int | None = None,
    group: Column | None = None,
    time: Column | None = None,
    gap: int | None = None,
    independent: bool = False,
    shuffle: bool = True,
    stratify: bool = True,
    seed: int | None = None,
    numpy_seed: int | None = None,
    cv: Splits | None = None,
    n_jobs: int | None = None,
    metric: Names | None = None,
    positive: Label | None = None,
    weight: Column | None = None,
    count: Column | None = None,
    level: float = 0.95,
    intervals: bool = True,
    baseline: str | None = None,
    require: Names | None = None,
    predictions: Path | None = None,
    where: Names | None = None,
    drop_missing: bool = False,
    map: LabelMap | None = None,
    label_case: LabelCase | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    header: bool = True,
    format: Format = "text",
    digits: int | None = None,
    report: Path | None = None,
    plots: Path | None = None,
    threads: int | None = None,
    figures: bool = True,
) -> ValidateResult:
    """Cross-validate models on the same splits, and test their differences.

    A *column* is a name in ``data``, or the values: a list, an array, a Series or a CPU tensor.

    Parameters
    ----------
    data : data frame, dict of arrays, matrix, path, or name of an embedded data set
        The table, or the features alone if ``target`` has the values.
    model : str, estimator, or list or dict of these
        A spec such as ``"ridge:alpha=0.1,scale=true"``, or a classifier or regressor with
        scikit-learn's interface. An estimator is cloned for each split, and gets the feature
        columns in the type of ``data``.
    target : column, optional
        What to predict. Default: an embedded data set's target.
    features, exclude : str or list of str, optional
        The feature columns, and the columns to leave out. Default: all columns without another
        role, except identifiers and folds.
    split : {"kfold", "holdout", "loo", "bootstrap", "timeseries"}, default "kfold"
        The splitting scheme.
    folds : int, default 5
        The number of folds, or of time-series splits.
    test_size : float, default 0.2
        The fraction of the rows in a hold-out's test set.
    repeats : int, optional
        The number of repetitions. Default: 1, and 200 for the bootstrap.
    group : column, optional
        Groups, such as patients. No group is in both a training and a test set.
    time : column, optional
        Numbers or dates that order the rows in time.
    gap : int, optional
        The number of distinct times to omit between the training and the test rows.
    independent : bool, default False
        Treat the rows as independent: do not detect repeated identifiers or dates.
    shuffle : bool, default True
        Whether to shuffle the rows before splitting them.
    seed, numpy_seed : int, optional
        The random seed, by default 0; or the ``random_state`` whose scikit-learn splits to replay.
    stratify : bool, default True
        Whether to preserve the class proportions in each split.
    cv : splitter or list of (train, test) indices, optional
        A scikit-learn splitter, instead of the splitting scheme. It gets ``group`` as its groups.
    n_jobs : int, optional
        The number of threads that fit splits; -1 is one for each core. By default an estimator is
        fitted on the calling thread.
    metric : str or list of str, optional
        The metrics, as ``outsample metrics`` lists them. Default: a short set for the task.
    positive : label, optional
        The positive class. Default: 1 with 0 or -1, or true.
    weight, count : column, optional
        Each row's sampling weight, and the number of observations that it represents.
    level : float, default 0.95
        The confidence level of intervals and tests.
    intervals : bool, default True
        Whether to compute confidence intervals.
    baseline : str, optional
        The model that gains are measured against.
    require : str or list of str, optional
        Conditions such as ``"recall.low>=0.8"`` or ``"mae.gain>=0"``, which decide ``passed``.
    predictions : path, optional
        Also write the out-of-fold predictions to this CSV file.
    where : str or list of str, optional
        Keep the rows that meet these conditions, such as ``"price<50"``.
    drop_missing : bool, default False
        Drop the rows with a missing value in a column in use, and count them.
    map : dict, optional
        New names for labels, in the truth and the predictions.
    label_case : {"keep", "fold"}, optional
        Whether labels that differ only in case are distinct or the same.
    delimiter, decimal, encoding, sheet, header : optional
        How to parse a file. The delimiter and the decimal separator are detected by default.
    format : {"text", "json", "markdown", "csv"}, default "text"
        What ``str(result)`` gives.
    digits : int, optional
        The number of decimals that reports show.
    report, plots : path, optional
        Also write the HTML page to this file, and each figure as SVG to this directory.
    threads : int, optional
        The number of threads, which does not affect results. Default: one for each core.
    figures : bool, default True
        Whether to compute the figures that need the rows, such as ROC curves.

    Returns
    -------
    ValidateResult

    Raises
    ------
    InputError
        If the data or an argument is invalid.

    Examples
    --------
    >>> import outsample
    >>> from sklearn.neighbors import KNeighborsClassifier
    >>> models = {"svm": "svm:c=1", "neighbors": KNeighborsClassifier()}
    >>> result = outsample.validate("iris", model=models, metric="accuracy", shuffle=False)
    >>> [round(model.metrics["accuracy"].value, 3) for model in result.models]
    [0.98, 0.973]
    """
    return Request("validate", locals()).run(ValidateResult)


def tune(
    data: Data,
    *,
    model: Model,
    grid: Grid,
    target: Column | None = None,
    features: Names | None = None,
    exclude: Names | None = None,
    split: Scheme | None = None,
    folds: int | None = None,
    test_size: float | None = None,
    repeats: int | None = None,
    group: Column | None = None,
    time: Column | None = None,
    gap: int | None = None,
    independent: bool = False,
    shuffle: bool = True,
    stratify: bool = True,
    seed: int | None = None,
    numpy_seed: int | None = None,
    cv: Splits | None = None,
    n_jobs: int | None = None,
    metric: Names | None = None,
    positive: Label | None = None,
    weight: Column | None = None,
    count: Column | None = None,
    level: float = 0.95,
    intervals: bool = True,
    baseline: str | None = None,
    require: Names | None = None,
    predictions: Path | None = None,
    where: Names | None = None,
    drop_missing: bool = False,
    map: LabelMap | None = None,
    label_case: LabelCase | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    header: bool = True,
    format: Format = "text",
    digits: int | None = None,
    report: Path | None = None,
    plots: Path | None = None,
    threads: int | None = None,
) -> TuneResult:
    """Validate every candidate of a grid, and estimate the whole search by nested validation.

    Parameters
    ----------
    data : data frame, dict of arrays, matrix, path, or name of an embedded data set
        The table, or the features alone if ``target`` has the values.
    model : str or estimator
        The model, with its fixed hyperparameters.
    grid : dict of lists
        The values to try for each hyperparameter. An estimator gets them through ``set_params``.
    metric : str or list of str, optional
        The metrics. The first one selects the best candidate.

    The other parameters are those of `validate`.

    Returns
    -------
    TuneResult

    Raises
    ------
    InputError
        If the data or an argument is invalid.

    Examples
    --------
    >>> import outsample
    >>> grid = {"alpha": [0.1, 1000, 10000]}
    >>> outsample.tune("diabetes", model="ridge:scale=true", grid=grid).best_params
    {'alpha': 0.1}
    """
    request = Request("tune", locals())
    result = request.run(TuneResult)
    names = [candidate.name for candidate in result.candidates]
    result.best_params = expand_grid(request.grid_values)[names.index(result.best)]
    return result


def diagnose(
    data: Data,
    *,
    model: Model,
    grid: Grid | None = None,
    permutations: int = 199,
    draws: int = 30,
    target: Column | None = None,
    features: Names | None = None,
    exclude: Names | None = None,
    split: Scheme | None = None,
    folds: int | None = None,
    test_size: float | None = None,
    repeats: int | None = None,
    group: Column | None = None,
    time: Column | None = None,
    gap: int | None = None,
    independent: bool = False,
    shuffle: bool = True,
    stratify: bool = True,
    seed: int | None = None,
    numpy_seed: int | None = None,
    cv: Splits | None = None,
    n_jobs: int | None = None,
    metric: Names | None = None,
    positive: Label | None = None,
    weight: Column | None = None,
    count: Column | None = None,
    level: float = 0.95,
    intervals: bool = True,
    baseline: str | None = None,
    require: Names | None = None,
    where: Names | None = None,
    drop_missing: bool = False,
    map: LabelMap | None = None,
    label_case: LabelCase | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    header: bool = True,
    format: Format = "text",
    digits: int | None = None,
    report: Path | None = None,
    plots: Path | None = None,
    threads: int | None = None,
) -> DiagnoseResult:
    """Find whether a model underfits or overfits, and whether it is better than chance.

    The model is fitted about ``permutations + draws + 8`` times on each split.

    Parameters
    ----------
    data : data frame, dict of arrays, matrix, path, or name of an embedded data set
        The table, or the features alone if ``target`` has the values.
    model : str or estimator
        The model.
    grid : dict with one list, optional
        Also evaluate the metric, the bias and the variance along this hyperparameter.
    permutations : int, default 199
        The number of permutations of the target.
    draws : int, default 30
        The number of bootstrap samples of each training set, for the bias and the variance.
    metric : str, optional
        The metric of the curves and the permutation test.

    The other parameters are those of `validate`. ``baseline`` and ``require`` raise an error.

    Returns
    -------
    DiagnoseResult

    Raises
    ------
    InputError
        If the data or an argument is invalid.

    Examples
    --------
    >>> import outsample
    >>> outsample.diagnose("diabetes", model="linear", permutations=19).permutation.p_value
    0.05
    """
    return Request("diagnose", locals()).run(DiagnoseResult)


def compare(
    data: Data,
    *,
    over: Literal["folds", "datasets"],
    folds: int | None = None,
    test_size: float | None = None,
    models: Names | None = None,
    value: str | None = None,
    lower_is_better: bool = False,
    higher_is_better: bool = False,
    level: float = 0.95,
    where: Names | None = None,
    drop_missing: bool = False,
    map: LabelMap | None = None,
    label_case: LabelCase | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    header: bool = True,
    format: Format = "text",
    digits: int | None = None,
    report: Path | None = None,
    plots: Path | None = None,
    threads: int | None = None,
) -> CompareResult:
    """Test which differences in a table of scores are significant.

    Parameters
    ----------
    data : data frame, dict of arrays, path, or list of these
        A table with a column for each model, or scikit-learn's ``cv_results_``; or with ``value``,
        a table for each model.
    over : {"folds", "datasets"}
        What each score of a model was measured on.
    folds : int, optional
        The k of the k-fold cross-validation, however often it was repeated.
    test_size : float, optional
        Instead of ``folds``, the fraction of the rows in each hold-out's test set.
    models : str or list of str, optional
        The models' columns. Default: all numeric columns except folds and identifiers.
    value : str, optional
        The column of scores where each table is a model, or the metric of ``cv_results_``.
    lower_is_better, higher_is_better : bool, default False
        The direction of the scores. Default: that of the metric that the columns are named after.
    level : float, default 0.95
        The confidence level of intervals and tests.

    The other parameters are those of `score`.

    Returns
    -------
    CompareResult

    Raises
    ------
    InputError
        If the data or an argument is invalid.

    Examples
    --------
    >>> import outsample
    >>> scores = {"old": [0.81, 0.79, 0.80, 0.82, 0.78], "new": [0.85, 0.84, 0.83, 0.86, 0.83]}
    >>> result = outsample.compare(scores, over="folds", folds=5, higher_is_better=True)
    >>> result.comparisons[0].p_value < 0.01
    True
    """
    return Request("compare", locals()).run(CompareResult)


def split(
    data: Data,
    *,
    split: Scheme | None = None,
    folds: int | None = None,
    test_size: float | None = None,
    repeats: int | None = None,
    group: Column | None = None,
    time: Column | None = None,
    gap: int | None = None,
    independent: bool = False,
    shuffle: bool = True,
    stratify: Column | Literal[False] | None = None,
    seed: int | None = None,
    numpy_seed: int | None = None,
    out: Path | None = None,
    where: Names | None = None,
    drop_missing: bool = False,
    map: LabelMap | None = None,
    label_case: LabelCase | None = None,
    delimiter: str | None = None,
    decimal: str | None = None,
    encoding: str | None = None,
    sheet: str | None = None,
    header: bool = True,
    format: Format = "text",
    digits: int | None = None,
    report: Path | None = None,
    plots: Path | None = None,
    threads: int | None = None,
) -> SplitResult:
    """Split the rows, for another framework to train on.

    Parameters
    ----------
    data : data frame, dict of arrays, matrix, path, or name of an embedded data set
        The rows.
    split : {"kfold", "holdout", "loo", "bootstrap", "timeseries"}, default "kfold"
        The splitting scheme.
    folds : int, default 5
        The number of folds, or of time-series splits.
    test_size : float, default 0.2
        The fraction of the rows in a hold-out's test set.
    repeats : int, optional
        The number of repetitions. Default: 1, and 200 for the bootstrap.
    group : column, optional
        Groups, such as patients. No group is in both a training and a test set.
    time : column, optional
        Numbers or dates that order the rows in time.
    gap : int, optional
        The number of distinct times to omit between the training and the test rows.
    independent : bool, default False
        Treat the rows as independent: do not detect repeated identifiers or dates.
    shuffle : bool, default True
        Whether to shuffle the rows before splitting them.
    seed, numpy_seed : int, optional
        The random seed, by default 0; or the ``random_state`` whose scikit-learn splits to replay.
    stratify : column, optional
        Preserve the proportions of this column's classes, or of its deciles, in each split.
    out : path, optional
        A .csv or .tsv file gets all rows with a fold column; a directory gets train and test files.

    The other parameters are those of `score`.

    Returns
    -------
    SplitResult

    Raises
    ------
    InputError
        If the data or an argument is invalid.

    Examples
    --------
    >>> import outsample
    >>> train, test = outsample.split({"x": range(6)}, folds=3, shuffle=False).splits[0]
    >>> train.tolist(), test.tolist()
    ([2, 3, 4, 5], [0, 1])
    """
    return Request("split", locals()).run(SplitResult)


def load_dataset(
    name: Literal["iris", "boston", "wine", "breast-cancer", "diabetes", "digits"],
) -> dict[str, NDArray[Any]]:
    """Load an embedded data set as a dict of arrays, whose last column is the target.

    ``outsample data NAME`` describes the data set and gives its source.

    Examples
    --------
    >>> import outsample
    >>> outsample.load_dataset("boston")["MEDV"][:3].tolist()
    [24.0, 21.6, 34.7]
    """
    return read_table(name, [])[2]
