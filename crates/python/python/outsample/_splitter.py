"""outsample's splits behind scikit-learn's splitter interface."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from outsample._errors import InputError
from outsample._request import Request
from outsample._results import Split, SplitResult
from outsample._table import count_rows, is_frame
from outsample._types import Column, Scheme

# Enough rows in each fold for every scheme, where `get_n_splits` has no data to split.
_PLACEHOLDER_ROWS_PER_FOLD = 100


class Splitter:
    """A splitter for ``cv=`` in scikit-learn, with the splits of `outsample.split`.

    Parameters
    ----------
    split, folds, test_size, repeats, gap, independent, shuffle, seed, numpy_seed
        As in `outsample.split`.
    group, time : str or values, optional
        A column of the data frame ``X``, or a value for each row. Groups can also be passed to
        `split`, as scikit-learn does.
    stratify : bool, default True
        Whether to preserve the proportions of the classes of ``y``, or of its deciles if it is
        continuous. A ``y`` with several columns is not stratified.

    Examples
    --------
    >>> import outsample
    >>> from sklearn.linear_model import LogisticRegression
    >>> from sklearn.model_selection import cross_val_score
    >>> X, y = [[x] for x in range(12)], [0] * 6 + [1] * 6
    >>> len(cross_val_score(LogisticRegression(), X, y, cv=outsample.Splitter(folds=3, repeats=2)))
    6
    """

    def __init__(
        self,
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
        stratify: bool = True,
        seed: int | None = None,
        numpy_seed: int | None = None,
    ) -> None:
        arguments = dict(locals())
        defaults = Splitter.__init__.__kwdefaults__ or {}
        self._keywords = {
            keyword: arguments[keyword]
            for keyword, default in defaults.items()
            if arguments[keyword] is not default
        }

    def split(self, X: Any, y: Any = None, groups: Any = None) -> Iterator[Split]:
        """Return an iterator over the training and test indices of each split."""
        keywords = self._keywords | {"data": X}
        if groups is not None:
            if "group" in keywords:
                raise InputError("`groups` cannot be combined with the splitter's own `group`")
            keywords["group"] = groups
        if keywords.pop("stratify", True) and y is not None and np.shape(y)[1:] in ((), (1,)):
            keywords["stratify"] = y
        if not is_frame(X):
            keywords["data"] = range(count_rows(X))
        return iter(Request("split", keywords).run(SplitResult).splits)

    def get_n_splits(self, X: Any = None, y: Any = None, groups: Any = None) -> int:
        """Return the number of splits. Leave-one-out requires ``X``."""
        if X is not None:
            return sum(1 for _ in self.split(X, y, groups))
        if self._keywords.get("split") == "loo":
            raise InputError("the number of leave-one-out splits depends on `X`")
        names = self._keywords.keys() & {"split", "folds", "repeats"}
        splitter = Splitter(**{name: self._keywords[name] for name in names})
        return splitter.get_n_splits(
            range(_PLACEHOLDER_ROWS_PER_FOLD * self._keywords.get("folds", 1))
        )

    def get_metadata_routing(self) -> Any:
        """Request ``groups`` under scikit-learn's metadata routing."""
        from sklearn.utils.metadata_routing import MetadataRequest

        request = MetadataRequest(owner=self)
        request.split.add_request(param="groups", alias=True)
        return request

    def __repr__(self) -> str:
        arguments = ", ".join(f"{keyword}={value!r}" for keyword, value in self._keywords.items())
        return f"Splitter({arguments})"
