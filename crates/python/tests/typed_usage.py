"""Calls that must type-check, and mistakes that must not. mypy checks this file; nothing runs it."""

from typing import assert_type

import numpy as np
import pandas as pd
import polars as pl

import outsample

frame = pd.DataFrame({"y": [0, 1]})
scored = outsample.score("classification", frame, truth="y", score={"a": np.ones(2), "b": "y"})
assert_type(scored.models[0].metrics["roc_auc"].low, float | None)
assert_type(scored.to_pandas(), pd.DataFrame)
outsample.score("regression", truth=frame["y"], pred=pl.Series([1.0, 2.0]), weight=[1, 2])
outsample.validate(pl.DataFrame(), target="y", model=["svm"], cv=outsample.Splitter(folds=3))
assert_type(outsample.tune(outsample.load_dataset("iris"), model="svm", grid={"c": [1]}).best, str)

outsample.score("classification", frame, thruth="y")  # type: ignore[call-arg]
outsample.validate(frame, model="svm", split="kfolds")  # type: ignore[arg-type]
print(scored.modles)  # type: ignore[attr-defined]
