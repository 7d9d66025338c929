"""The numbers that the textbook lessons print."""

import pytest

import outsample


@pytest.mark.parametrize("data", ["boston", outsample.load_dataset("boston")], ids=type)
def test_linear_regression_on_boston_matches_the_textbook(data):
    result = outsample.validate(
        data,
        target="MEDV",
        features="RM",
        where="MEDV<50",
        model="linear",
        split="holdout",
        numpy_seed=666,
    )
    model = result.models[0]
    assert (result.splits[0].train, result.splits[0].test) == (392, 98)
    assert model.fit.coefficients == pytest.approx({"RM": 7.8608543562689555}, rel=1e-12)
    assert model.fit.intercept == pytest.approx(-27.459342806705543, rel=1e-12)
    assert model.metrics["mse"].value == pytest.approx(24.156602134387438, rel=1e-12)
    assert model.metrics["r2"].value == pytest.approx(0.6129316803937322, rel=1e-12)


def test_five_folds_of_iris_match_the_textbook():
    result = outsample.validate("iris", model="svm:c=1", folds=5, shuffle=False)
    expected = [count / 30 for count in (29, 30, 29, 29, 30)]
    assert result.models[0].metrics["accuracy"].splits == pytest.approx(expected)


def test_classification_report_matches_the_textbook():
    model = outsample.score("classification", truth=[1, 0, 1, 1, 0], pred=[1, 0, 1, 0, 0]).models[0]
    assert model.confusion.counts == [[2, 0], [1, 2]]
    first = model.per_class[0]
    assert (first.precision, first.recall, first.f1, first.support) == (2 / 3, 1.0, 0.8, 2)
