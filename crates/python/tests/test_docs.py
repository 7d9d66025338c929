"""The examples of the manual's Python page and of the notebook."""

import doctest
import re

import nbclient
import nbformat


def test_page_shows_what_its_examples_print(docs_directory, monkeypatch):
    monkeypatch.chdir(docs_directory / "examples")
    page = (docs_directory / "python.md").read_text(encoding="utf-8")
    source = "\n".join(re.findall(r"```pycon\n(.*?)```", page, re.DOTALL))
    examples = doctest.DocTestParser().get_doctest(source, {}, "python.md", "python.md", 0)
    runner = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE)
    outcome = runner.run(examples)
    assert outcome.attempted > 0
    assert outcome.failed == 0


def test_notebook_displays_reports_with_figures(docs_directory):
    directory = docs_directory / "examples"
    notebook = nbformat.read(directory / "churn.ipynb", as_version=4)
    nbclient.NotebookClient(notebook, resources={"metadata": {"path": directory}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    pages = [output.get("data", {}).get("text/html", "") for output in outputs]
    assert sum("&lt;svg" in page for page in pages) == 2


def test_notebook_erases_its_progress_line():
    code = """
import time, outsample
from sklearn.dummy import DummyRegressor
class SlowRegressor(DummyRegressor):
    def fit(self, X, y):
        time.sleep(0.6)
        return super().fit(X, y)
result = outsample.validate("diabetes", model=SlowRegressor(), folds=4)
"""
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(code)])
    nbclient.NotebookClient(notebook).execute()
    assert [output.get("data") for output in notebook.cells[0].outputs] == [{"text/plain": ""}]
