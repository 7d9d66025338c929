"""scikit-learn's estimators and splitters in `validate`, `tune` and `diagnose`, and the reverse."""

import pickle
import threading

import duckdb
import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
import scipy.sparse
import sklearn
from sklearn import model_selection as selection
from sklearn.base import BaseEstimator, RegressorMixin
from sklearn.compose import ColumnTransformer
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.linear_model import LinearRegression, LogisticRegression, Ridge
from sklearn.metrics import mean_absolute_error
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler
from sklearn.svm import SVC
from sklearn.tree import DecisionTreeClassifier

import outsample
from outsample import InputError

RNG = np.random.default_rng(0)
X = RNG.normal(size=(120, 3))
Y = X @ [1, 2, 0] + RNG.normal(size=120)
LABELS = np.where(Y > 0, "yes", "no")
GROUPS = RNG.integers(20, size=120)
WEIGHTS = RNG.uniform(0.5, 2, size=120)


class CallbackRegressor(RegressorMixin, BaseEstimator):
    """Calls ``on_fit`` with the features, and predicts 0."""

    def __init__(self, on_fit=None):
        self.on_fit = on_fit

    def fit(self, X, y):
        self.on_fit(X)
        return self

    def predict(self, X):
        return np.zeros(len(X))


def get_split_values(result, metric):
    return pytest.approx(result.models[0].metrics[metric].splits, rel=1e-9)


def create_pipeline():
    columns = [("plan", OneHotEncoder(), ["plan"]), ("scores", StandardScaler(), ["old", "new"])]
    return make_pipeline(ColumnTransformer(columns), LogisticRegression())


@pytest.mark.parametrize(
    "convert",
    [pd.DataFrame, pl.from_pandas, pa.table, duckdb.from_df, dict],
    ids=lambda f: f.__name__,
)
def test_pipeline_with_column_transformer_matches_cross_validate(convert, churn):
    scoring = ["roc_auc", "f1", "neg_log_loss"]
    cv = selection.GroupKFold(4)
    expected = selection.cross_validate(
        create_pipeline(), churn, churn.churned, groups=churn.customer, cv=cv, scoring=scoring
    )
    result = outsample.validate(
        convert(churn),
        target="churned",
        group="customer",
        model=create_pipeline(),
        cv=cv,
        metric=["roc_auc", "f1", "log_loss"],
    )
    assert result.features == ["plan", "old", "new"]
    assert expected["test_roc_auc"] == get_split_values(result, "roc_auc")
    assert expected["test_f1"] == get_split_values(result, "f1")
    assert -expected["test_neg_log_loss"] == get_split_values(result, "log_loss")


def test_gradient_boosting_gets_missing_values_and_categories(churn):
    frame = churn.drop(columns="customer").astype({"plan": "category"})
    frame.loc[::7, "old"] = np.nan
    model = HistGradientBoostingClassifier(max_iter=5, random_state=0)
    cv = selection.StratifiedKFold(3, shuffle=True, random_state=4)
    features = frame.drop(columns="churned")
    expected = selection.cross_val_score(model, features, frame.churned, cv=cv, scoring="roc_auc")
    result = outsample.validate(frame, target="churned", model=model, folds=3, numpy_seed=4)
    assert expected == get_split_values(result, "roc_auc")
    assert not hasattr(model, "classes_")


def test_estimator_and_equivalent_spec_agree_on_the_same_splits():
    models = {"estimator": Ridge(alpha=3), "spec": "ridge:alpha=3"}
    result = outsample.validate(X, target=Y, weight=WEIGHTS, model=models, metric="mse")
    assert [model.name for model in result.models] == list(models)
    assert result.models[1].metrics["mse"].splits == get_split_values(result, "mse")


def test_weights_reach_the_last_step_of_a_pipeline():
    train, test = np.arange(80), np.arange(80, 120)
    model = make_pipeline(StandardScaler(), Ridge())
    result = outsample.validate(X, target=Y, weight=WEIGHTS, model=model, cv=[(train, test)])
    model.fit(X[train], Y[train], ridge__sample_weight=WEIGHTS[train])
    expected = mean_absolute_error(Y[test], model.predict(X[test]), sample_weight=WEIGHTS[test])
    assert [expected] == get_split_values(result, "mae")


def test_classifier_gets_the_original_labels_and_is_ranked_by_its_decision_function():
    model = SVC(class_weight={"yes": 3, "no": 1})
    cv = selection.StratifiedKFold(3)
    result = outsample.validate(X, target=LABELS, model=model, cv=cv, positive="no")
    expected = selection.cross_validate(model, X, LABELS, cv=cv, scoring=["roc_auc", "accuracy"])
    assert expected["test_roc_auc"] == get_split_values(result, "roc_auc")
    assert expected["test_accuracy"] == get_split_values(result, "accuracy")


def test_class_that_a_training_set_lacks_has_probability_zero():
    labels = np.repeat([10, 9, 100], 40)
    result = outsample.validate(
        X, target=labels, model=DecisionTreeClassifier(), cv=selection.KFold(3), metric="top_k@1"
    )
    assert result.models[0].metrics["top_k@1"].splits == [0, 0, 0]


def test_sparse_matrices_and_documents_reach_the_estimator():
    documents = [f"{label} word{index}" for index, label in enumerate(LABELS)]
    model = make_pipeline(CountVectorizer(), MultinomialNB())
    sparse = scipy.sparse.coo_matrix(CountVectorizer().fit_transform(documents))
    for data, estimator in [(documents, model), (sparse, MultinomialNB())]:
        result = outsample.validate(data, target=LABELS, model=estimator, metric="accuracy")
        assert result.models[0].metrics["accuracy"].value == 1


def test_estimator_gets_only_the_filtered_rows_and_the_feature_columns():
    frame = pd.DataFrame({"row_id": range(120), "x": range(120), "y": Y}, index=range(500, 620))
    frame.loc[600, "y"] = np.nan
    fitted_frames = []
    model = CallbackRegressor(lambda features: fitted_frames.append(features))
    outsample.validate(frame, target="y", model=model, where="x>=20", drop_missing=True)
    expected = frame.loc[520:, ["x"]].drop(600)
    assert pd.concat(fitted_frames).drop_duplicates().sort_index().equals(expected)


def test_estimator_reads_a_file_as_a_spec_does(docs_directory):
    path = docs_directory / "examples/sine.csv"
    result = outsample.validate(path, target="y", model=LinearRegression())
    expected = outsample.validate(path, target="y", model="linear")
    assert result.source == expected.source
    assert expected.models[0].metrics["mse"].splits == get_split_values(result, "mse")


def test_predictions_cannot_replace_the_file_that_an_estimator_reads(tmp_path):
    path = tmp_path / "data.csv"
    pd.DataFrame({"x": X[:, 0], "y": Y}).to_csv(path, index=False)
    with pytest.raises(InputError, match="would replace the input"):
        outsample.validate(path, target="y", model=Ridge(), predictions=path)


def test_unseeded_splitter_gives_all_models_the_same_splits():
    models = {"a": Ridge(), "b": Ridge()}
    result = outsample.validate(X, target=Y, model=models, cv=selection.ShuffleSplit(4))
    assert result.models[0].metrics == result.models[1].metrics


def test_tune_matches_nested_grid_search():
    grid = {"ridge__alpha": [0.1, 30, 300], "ridge__fit_intercept": [True, False]}
    model = make_pipeline(StandardScaler(), Ridge())
    cv = selection.GroupKFold(3)
    result = outsample.tune(X, target=Y, group=GROUPS, model=model, grid=grid, cv=cv, metric="r2")
    search = selection.GridSearchCV(model, grid, cv=cv)
    nested = selection.cross_val_score(
        search, X, Y, groups=GROUPS, cv=cv, params={"groups": GROUPS}
    )
    search.fit(X, Y, groups=GROUPS)
    values = [candidate.metrics["r2"].value for candidate in result.candidates]
    assert values == pytest.approx(search.cv_results_["mean_test_score"])
    assert result.nested["r2"].splits == pytest.approx(nested)
    assert pickle.loads(pickle.dumps(result)).best_params == search.best_params_
    assert result.best in str(result)


def test_diagnose_of_an_estimator_matches_the_equivalent_spec():
    keywords = dict(target=Y, grid={"alpha": [1, 100]}, permutations=5, draws=3, folds=3)
    result = outsample.diagnose(X, model=Ridge(), **keywords)
    expected = outsample.diagnose(X, model="ridge", **keywords)
    assert result.permutation.permuted == pytest.approx(expected.permutation.permuted)
    assert result.decomposition.variance == pytest.approx(expected.decomposition.variance)
    assert result.to_pandas().value.tolist() == pytest.approx(expected.to_pandas().value.tolist())


def test_permutation_test_fits_the_permuted_labels():
    result = outsample.diagnose(
        X,
        target=LABELS,
        model=LogisticRegression(),
        cv=selection.StratifiedKFold(3),
        permutations=9,
        draws=2,
    )
    assert max(result.permutation.permuted) < 0.7 < result.permutation.observed


def test_estimator_is_fitted_on_the_calling_thread_by_default():
    threads = set()
    model = CallbackRegressor(lambda _: threads.add(threading.current_thread()))
    outsample.validate(X, target=Y, model=model)
    assert threads == {threading.current_thread()}


def test_n_jobs_fits_concurrently_with_the_callers_configuration():
    barrier = threading.Barrier(2, timeout=60)

    def wait_for_other_fit(_):
        assert sklearn.get_config()["assume_finite"]
        barrier.wait()

    with sklearn.config_context(assume_finite=True):
        outsample.validate(
            X, target=Y, model=CallbackRegressor(wait_for_other_fit), folds=2, n_jobs=2
        )


def test_result_is_independent_of_n_jobs():
    keywords = dict(target=LABELS, model=[LogisticRegression(), SVC()], positive="yes")
    assert outsample.validate(X, n_jobs=-1, **keywords) == outsample.validate(X, **keywords)


@pytest.mark.parametrize("n_jobs", [None, 2])
def test_exception_of_an_estimator_propagates_with_its_traceback(n_jobs, capfd):
    def divide_by_zero(_):
        return 1 / 0

    with pytest.raises(ZeroDivisionError) as raised:
        outsample.validate(X, target=Y, model=CallbackRegressor(divide_by_zero), n_jobs=n_jobs)
    assert raised.traceback[-1].name == "divide_by_zero"
    assert capfd.readouterr().err == ""


class TruncatingRegressor(LinearRegression):
    def predict(self, X):
        return super().predict(X)[1:]


class NanRegressor(LinearRegression):
    def predict(self, X):
        return super().predict(X) * np.nan


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        (dict(model=Ridge), r"an instance, such as Ridge\(\)"),
        (dict(model=StandardScaler()), "neither a classifier nor a regressor"),
        (dict(model=[]), "`model` is required"),
        (dict(model="rigde"), '`model` cannot be "rigde"'),
        (dict(model=[Ridge(), SVC()]), "Ridge is for regression, but SVC is for classification"),
        (dict(model=TruncatingRegressor()), r"predict\(\) gave shape \(23,\), expected \(24,\)"),
        (dict(model=NanRegressor()), "NanRegressor.*NaN"),
        (dict(target=Y[1:]), "`target` has 119 values"),
        (dict(target=None), "`target"),
        (dict(data=None), "`data` must be"),
        (dict(cv=5), "pass the number of folds as `folds`"),
        (dict(cv=selection.KFold(), folds=3), "`cv` cannot be combined with `folds`"),
        (dict(cv=selection.KFold(), group=GROUPS), "group"),
        (dict(cv=[([0, 1], [-1])]), "row indices from 0 to 119"),
        (dict(cv=[([0, 1], [1, 2])]), "both"),
        (dict(n_jobs=0), "`n_jobs` is 0"),
        (dict(seed=1, numpy_seed=1), "`seed` cannot be combined with `numpy_seed`"),
    ],
)
def test_invalid_training_argument_is_an_input_error(keywords, message):
    with pytest.raises(InputError, match=message):
        outsample.validate(**dict(data=X, target=Y, model=Ridge()) | keywords)


@pytest.mark.parametrize("enables_routing", [False, True])
def test_splitter_keeps_groups_apart_in_a_parallel_grid_search(enables_routing):
    splitter = outsample.Splitter(folds=3, seed=5)
    search = selection.GridSearchCV(LogisticRegression(), {"C": [1e-4, 1]}, cv=splitter, n_jobs=2)
    with sklearn.config_context(enable_metadata_routing=enables_routing):
        search.fit(X, LABELS, groups=GROUPS)
    expected = outsample.validate(
        X, target=LABELS, group=GROUPS, model=LogisticRegression(), folds=3, seed=5
    )
    values = [search.cv_results_[f"split{index}_test_score"][1] for index in range(3)]
    assert values == get_split_values(expected, "accuracy")
    comparison = outsample.compare(search.cv_results_, over="folds", folds=3)
    assert [model.name for model in comparison.models] == ["{'C': 0.0001}", "{'C': 1}"]
    means = [model.mean for model in comparison.models]
    assert means == pytest.approx(search.cv_results_["mean_test_score"])


def test_splitter_replays_scikit_learn():
    splitter = outsample.Splitter(folds=4, numpy_seed=9)
    expected = selection.StratifiedKFold(4, shuffle=True, random_state=9).split(X, LABELS)
    np.testing.assert_equal([tuple(split) for split in splitter.split(X, LABELS)], list(expected))


def test_splitter_counts_its_splits_without_data():
    assert outsample.Splitter().get_n_splits() == 5
    assert outsample.Splitter(folds=3, repeats=2).get_n_splits() == 6
    assert outsample.Splitter(split="loo").get_n_splits(X) == 120
    assert repr(outsample.Splitter(folds=3, shuffle=False)) == "Splitter(folds=3, shuffle=False)"
