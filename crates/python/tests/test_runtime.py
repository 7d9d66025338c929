"""Threads, signals, forks, progress and imports."""

import io
import os
import sys
import time

import joblib
import pytest
from sklearn.dummy import DummyRegressor

import outsample
from outsample import _progress

posix_only = pytest.mark.skipif(os.name != "posix", reason="requires fork and POSIX signals")


def compute_error():
    return outsample.validate("diabetes", model="ridge").models[0].metrics["mse"].value


@posix_only
def test_native_work_releases_the_gil(tmp_path, run_python):
    # The read blocks until another Python thread has written, which requires the GIL.
    code = f"""
        import os, threading, time, outsample
        path = {str(tmp_path / "pipe.csv")!r}
        os.mkfifo(path)
        def write_rows():
            with open(path, "w") as pipe:
                time.sleep(0.2)
                pipe.write("y_true,y_pred\\n1,2\\n3,4\\n")
        threading.Thread(target=write_rows).start()
        print(outsample.score("regression", path).rows)
    """
    assert run_python(code) == "2\n"


@posix_only
@pytest.mark.parametrize("arguments", ['model="ridge"', "model=Ridge()", "model=Ridge(), n_jobs=2"])
def test_ctrl_c_stops_the_work(arguments, run_python):
    code = f"""
        import os, signal, threading, time, outsample
        from sklearn.linear_model import Ridge
        signal.signal(signal.SIGINT, signal.default_int_handler)
        diagnose = outsample.diagnose
        threading.Timer(1, os.kill, [os.getpid(), signal.SIGINT]).start()
        try:
            diagnose("diabetes", permutations=1_000_000, {arguments})
        except KeyboardInterrupt:
            print("interrupted")
        while True:
            start_time = time.process_time()
            time.sleep(0.5)
            if time.process_time() - start_time < 0.01:
                break
        print(outsample.validate("iris", model="svm").rows)
    """
    assert run_python(code) == "interrupted\n150\n"


@posix_only
def test_commands_work_after_nested_forks(run_python):
    code = """
        import os, outsample
        expected = outsample.validate("iris", model="svm")
        for _ in range(2):
            if child_id := os.fork():
                os._exit(os.waitstatus_to_exitcode(os.waitpid(child_id, 0)[1]))
            print(outsample.validate("iris", model="svm") == expected, flush=True)
    """
    assert run_python(code) == "True\nTrue\n"


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_commands_work_in_joblib_workers(backend):
    tasks = [joblib.delayed(outsample.validate)("diabetes", model="ridge") for _ in range(3)]
    results = joblib.Parallel(n_jobs=2, backend=backend)(tasks)
    assert [result.models[0].metrics["mse"].value for result in results] == [compute_error()] * 3


def test_estimator_can_call_outsample():
    errors = []

    class NestedRegressor(DummyRegressor):
        def fit(self, X, y):
            errors.append(compute_error())
            return super().fit(X, y)

    for n_jobs in (None, 2):
        outsample.validate("diabetes", model=NestedRegressor(), folds=2, n_jobs=n_jobs)
    assert errors == [compute_error()] * 4


@pytest.mark.parametrize("is_terminal", [True, False])
def test_progress_is_shown_only_on_a_terminal(is_terminal, monkeypatch):
    class Stream(io.StringIO):
        def isatty(self):
            return is_terminal

    class SlowRegressor(DummyRegressor):
        def fit(self, X, y):
            time.sleep(0.1)
            return super().fit(X, y)

    stream = Stream()
    monkeypatch.setattr(sys, "stderr", stream)
    monkeypatch.setattr(_progress, "_DELAY_SECONDS", 0)
    outsample.validate("diabetes", model=SlowRegressor(), folds=3)
    assert ("SlowRegressor: 1/3" in stream.getvalue()) == is_terminal


def test_commands_import_only_numpy(run_python):
    code = """
        import sys
        preloaded = set(sys.modules)
        import outsample
        outsample.score("regression", truth=[1, 2], pred=[1, 3])
        packages = {name.split(".")[0] for name in set(sys.modules) - preloaded}
        print(sorted(packages - sys.stdlib_module_names))
    """
    assert run_python(code) == "['numpy', 'outsample']\n"
