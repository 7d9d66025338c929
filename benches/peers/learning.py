"""The peers' calls for the benchmarks in `src/targets/learning.rs`."""

from collections.abc import Callable, Iterable
from typing import Any

from harness import Array, Call, Data, register_peer

SVM_BENCHMARKS = ("svm-10k", "svm-200k")
MSE_SCORING = "neg_mean_squared_error"


def bind_linear_fit(model: Any, data: Data) -> Call:
    features = data.matrix
    truth = data.truth
    return lambda: [model.fit(features, truth).intercept_, model.coef_[0], model.coef_[-1]]


@register_peer("scikit-learn", "least-squares")
def prepare_sklearn_least_squares(data: Data) -> Call:
    from sklearn.linear_model import LinearRegression

    return bind_linear_fit(LinearRegression(), data)


@register_peer("scikit-learn (Cholesky)", "least-squares")
def prepare_sklearn_cholesky(data: Data) -> Call:
    from sklearn.linear_model import Ridge

    return bind_linear_fit(Ridge(alpha=0, solver="cholesky"), data)


@register_peer("scikit-learn-intelex", "least-squares")
def prepare_intelex_least_squares(data: Data) -> Call:
    from sklearnex.linear_model import LinearRegression

    return bind_linear_fit(LinearRegression(), data)


def bind_sklearn_validation(data: Data, splits: Any) -> Call:
    from sklearn.linear_model import LinearRegression
    from sklearn.model_selection import cross_val_score

    x = data.matrix
    y = data.truth
    return lambda: [
        -cross_val_score(LinearRegression(), x, y, cv=splits, scoring=MSE_SCORING).mean()
    ]


@register_peer("scikit-learn", "validate-folds")
def prepare_sklearn_folds(data: Data) -> Call:
    return bind_sklearn_validation(data, 10)


@register_peer("cvmatrix", "validate-folds")
def prepare_cvmatrix_folds(data: Data) -> Call:
    import numpy as np
    from cvmatrix.cvmatrix import CVMatrix

    x = data.matrix
    y = data.truth

    def call() -> list[float]:
        products = CVMatrix(scale_X=False, scale_Y=False, copy=False)
        products.fit(x, y)
        errors = []
        for test in np.array_split(np.arange(len(y)), 10):
            (gram, moments), (x_mean, _, y_mean, _) = products.training_XTX_XTY(test)
            slopes = np.linalg.solve(gram, moments).ravel()
            rows = slice(test[0], test[-1] + 1)
            predicted = x[rows] @ slopes + (y_mean - x_mean @ slopes).item()
            errors.append(np.mean((predicted - y[rows]) ** 2))
        return [sum(errors) / len(errors)]

    return call


@register_peer("by hand", "validate-folds")
def prepare_numpy_folds(data: Data) -> Call:
    import numpy as np

    folds = list(zip(np.array_split(data.matrix, 10), np.array_split(data.truth, 10), strict=True))

    def build_normal_equations(x: Array, y: Array) -> Array:
        sums = np.ones(len(y)) @ x
        return np.vstack([np.c_[x.T @ x, sums, y @ x], np.r_[sums, len(y), y.sum()]])

    def call() -> list[float]:
        fold_equations = np.array([build_normal_equations(x, y) for x, y in folds])
        train_equations = fold_equations.sum(0) - fold_equations
        coefficients = np.linalg.solve(train_equations[..., :-1], train_equations[..., -1:])[..., 0]
        errors = [
            x @ fit[:-1] + fit[-1] - y for (x, y), fit in zip(folds, coefficients, strict=True)
        ]
        return [np.mean([error @ error / len(error) for error in errors])]

    return call


@register_peer("scikit-learn", "validate-hold-outs")
def prepare_sklearn_hold_outs(data: Data) -> Call:
    import numpy as np

    rows = np.arange(len(data.truth))
    return bind_sklearn_validation(
        data, [(np.setdiff1d(rows, test), test) for test in data.test_indices]
    )


def center_and_add_intercept(features: Array) -> Array:
    import numpy as np

    return np.c_[features - features.mean(0), np.ones(len(features))]


@register_peer("by hand", "validate-hold-outs")
def prepare_numpy_hold_outs(data: Data) -> Call:
    import numpy as np

    features = data.matrix
    y = data.truth
    test_indices = data.test_indices

    def call() -> list[float]:
        augmented = np.c_[center_and_add_intercept(features), y]
        test_rows = augmented[test_indices]
        train_equations = augmented.T @ augmented - test_rows.transpose(0, 2, 1) @ test_rows
        coefficients = np.linalg.solve(train_equations[:, :-1, :-1], train_equations[:, :-1, -1:])
        return [np.mean((test_rows[..., :-1] @ coefficients - test_rows[..., -1:]) ** 2)]

    return call


@register_peer("scikit-learn", "validate-leave-one-out")
def prepare_sklearn_leave_one_out(data: Data) -> Call:
    from sklearn.model_selection import LeaveOneOut

    return bind_sklearn_validation(data, LeaveOneOut())


@register_peer("scikit-learn's RidgeCV", "validate-leave-one-out")
def prepare_ridge_leave_one_out(data: Data) -> Call:
    from sklearn.linear_model import RidgeCV

    x = data.matrix
    y = data.truth
    return lambda: [-RidgeCV(alphas=[1e-9]).fit(x, y).best_score_]


@register_peer("by hand", "validate-leave-one-out")
def prepare_numpy_leave_one_out(data: Data) -> Call:
    import numpy as np

    features = data.matrix
    y = data.truth

    def call() -> list[float]:
        x = center_and_add_intercept(features)
        projection = x @ np.linalg.inv(x.T @ x)
        leverages = np.einsum("ij,ij->i", projection, x)
        return [np.mean(((y - x @ (y @ projection)) / (1 - leverages)) ** 2)]

    return call


@register_peer("scikit-learn", "svm-iris")
def prepare_sklearn_iris(data: Data) -> Call:
    from sklearn.model_selection import cross_val_score
    from sklearn.svm import SVC

    x = data.matrix
    y = data.labels
    return lambda: [cross_val_score(SVC(kernel="linear"), x, y).mean()]


@register_peer("libsvm", "svm-iris")
def prepare_libsvm_iris(data: Data) -> Call:
    """Call scikit-learn's vendored libsvm, without input validation, on precomputed folds."""
    from sklearn.model_selection import StratifiedKFold
    from sklearn.svm import _libsvm

    x = data.matrix
    y = data.labels.astype(float)
    folds = [
        (x[train], y[train], x[test], y[test]) for train, test in StratifiedKFold().split(x, y)
    ]
    _libsvm.set_verbosity_wrap(0)

    def compute_accuracy(x: Array, y: Array, test_x: Array, test_y: Array) -> float:
        model = _libsvm.fit(x, y, kernel="linear")[:7]
        return float((_libsvm.predict(test_x, *model, kernel="linear") == test_y).mean())

    return lambda: [sum(compute_accuracy(*fold) for fold in folds) / len(folds)]


def bind_svm_objective(fit: Callable[[Array, Array], tuple[Array, float]], data: Data) -> Call:
    x = data.matrix
    signs = 2.0 * data.labels - 1

    def call() -> list[float]:
        slopes, intercept = fit(x, signs)
        return [slopes @ slopes / 2 + (1 - signs * (x @ slopes + intercept)).clip(min=0).sum()]

    return call


def bind_estimator_objective(model: Any, data: Data) -> Call:
    import numpy as np

    return bind_svm_objective(
        lambda x, y: (model.fit(x, y).coef_.ravel(), np.sum(model.intercept_)), data
    )


@register_peer("scikit-learn", "svm-10k")
def prepare_sklearn_svm(data: Data) -> Call:
    from sklearn.svm import SVC

    return bind_estimator_objective(SVC(kernel="linear"), data)


@register_peer("scikit-learn-intelex", "svm-10k")
def prepare_intelex_svm(data: Data) -> Call:
    from sklearnex.svm import SVC

    return bind_estimator_objective(SVC(kernel="linear"), data)


@register_peer("scikit-learn's LinearSVC", *SVM_BENCHMARKS)
def prepare_liblinear_svm(data: Data) -> Call:
    """LinearSVC penalises the intercept, and stops after 1,000 iterations even if not converged."""
    from sklearn.svm import LinearSVC

    return bind_estimator_objective(LinearSVC(loss="hinge", random_state=0), data)


@register_peer("ReHLine", *SVM_BENCHMARKS)
def prepare_rehline_svm(data: Data) -> Call:
    """ReHLine has the same limitations as LinearSVC."""
    from rehline import plq_Ridge_Classifier

    return bind_estimator_objective(plq_Ridge_Classifier(loss={"name": "svm"}), data)


def fit_svm_interior_point(features: Array, signs: Array) -> tuple[Array, float]:
    """Solve the primal problem with c = 1 by Mehrotra's predictor-corrector method."""
    import numpy as np

    z = center_and_add_intercept(features) * signs[:, None]
    penalty = np.r_[np.ones(features.shape[1]), 0]
    fit = np.zeros(len(penalty))
    # Rows 0 and 1 are the slack of the margin and the hinge; rows 2 and 3 are their multipliers.
    point = np.full((4, len(z)), [[1.0], [2.0], [0.5], [0.5]])

    def compute_newton_step(
        inverse: Array, weights: Array, targets: Array
    ) -> tuple[Array, Array, float]:
        slack, hinge, dual, hinge_dual = point
        newton_rhs = 1 + slack - hinge - z @ fit + targets[0] / dual - targets[1] / hinge_dual
        coefficient_step = inverse @ ((dual + weights * newton_rhs) @ z - penalty * fit)
        dual_step = weights * (newton_rhs - z @ coefficient_step)
        step = np.array(
            [
                (targets[0] - slack * dual_step) / dual,
                (targets[1] + hinge * dual_step) / hinge_dual,
                dual_step,
                -dual_step,
            ]
        )
        return coefficient_step, step, 1 / max(1.0, -(step / point).min() / 0.995)

    while (products := point[:2] * point[2:]).sum() > 1e-8 * point[1].sum():
        weights = 1 / (point[:2] / point[2:]).sum(0)
        inverse = np.linalg.inv(np.diag(penalty) + (z.T * weights) @ z)
        _, step, step_size = compute_newton_step(inverse, weights, -products)
        affine_point = point + step_size * step
        centering_target = (affine_point[:2] * affine_point[2:]).mean() ** 3 / products.mean() ** 2
        coefficient_step, step, step_size = compute_newton_step(
            inverse, weights, centering_target - products - step[:2] * step[2:]
        )
        fit += step_size * coefficient_step
        point += step_size * step
    return fit[:-1], fit[-1] - features.mean(0) @ fit[:-1]


@register_peer("by hand", "svm-10k")
def prepare_numpy_svm(data: Data) -> Call:
    return bind_svm_objective(fit_svm_interior_point, data)


def bind_fold_counts(splits: Callable[[], Iterable[tuple[Array, Array]]], labels: Array) -> Call:
    def call() -> list[float]:
        train_count = test_count = first_fold_count = 0
        for train, test in splits():
            train_count += len(train)
            test_count += len(test)
            first_fold_count = first_fold_count or (labels[test] == 0).sum()
        return [train_count, test_count, first_fold_count]

    return call


@register_peer("scikit-learn", "stratified-folds")
def prepare_sklearn_stratified(data: Data) -> Call:
    from sklearn.model_selection import StratifiedKFold

    labels = data.labels
    folds = StratifiedKFold(10, shuffle=True, random_state=0)
    return bind_fold_counts(lambda: folds.split(labels, labels), labels)


@register_peer("by hand", "stratified-folds")
def prepare_numpy_stratified(data: Data) -> Call:
    import numpy as np

    labels = data.labels
    rng = np.random.default_rng(0)

    def generate_splits() -> Iterable[tuple[Array, Array]]:
        fold_indices = np.resize(np.arange(10, dtype="uint8"), len(labels))
        for class_fold_indices in np.split(fold_indices, np.bincount(labels).cumsum()[:-1]):
            rng.shuffle(class_fold_indices)
        folds = np.empty_like(fold_indices)
        folds[labels.astype("uint8").argsort(kind="stable")] = fold_indices
        return (
            (np.flatnonzero(folds != fold), np.flatnonzero(folds == fold)) for fold in range(10)
        )

    return bind_fold_counts(generate_splits, labels)
