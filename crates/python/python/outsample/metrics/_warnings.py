"""The warnings of `outsample.metrics`."""

import sys
import warnings


class UndefinedMetricWarning(UserWarning):
    """A metric is undefined on the data, so a conventional value is returned.

    If scikit-learn is imported, the warning is also an instance of its class of the same name, so
    existing filters apply.
    """

    __module__ = "outsample.metrics"


_joint_categories: dict[type[Warning], type[Warning]] = {}


def _create_joint_category(sklearn_category: type[Warning]) -> type[Warning]:
    def reduce(warning: Warning) -> tuple[object, ...]:
        return UndefinedMetricWarning, warning.args

    attributes = {"__module__": "outsample.metrics", "__reduce__": reduce}
    return type("UndefinedMetricWarning", (UndefinedMetricWarning, sklearn_category), attributes)


def warn_caller(message: str, category: type[Warning] = UserWarning) -> None:
    """Issue a warning that is attributed to the first stack frame outside this package."""
    frame = sys._getframe()
    stack_level = 1
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        frame = frame.f_back
        stack_level += 1
    warnings.warn(message, category, stack_level)


def warn_undefined(message: str) -> None:
    """Issue an `UndefinedMetricWarning`."""
    category: type[Warning] = UndefinedMetricWarning
    if exceptions := sys.modules.get("sklearn.exceptions"):
        base = exceptions.UndefinedMetricWarning
        if base not in _joint_categories:
            _joint_categories[base] = _create_joint_category(base)
        category = _joint_categories[base]
    warn_caller(message, category)
