import nbformat
import pytest
from nbclient import NotebookClient
from support import ROOT

LAST_OUTPUT = {
    "1_read_a_run": "fold_frequency",
    "2_own_pipeline": "svm_all_genes",
    "3_cohort_to_call": "version='1', replaced='2'",
}


@pytest.mark.parametrize("path", sorted((ROOT / "notebooks").glob("*.ipynb")), ids=lambda p: p.stem)
@pytest.mark.slow
def test_a_notebook_runs_and_is_stored_without_output(workspace, path):
    notebook = nbformat.read(path, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    assert not any("subprocess" in cell.source for cell in notebook.cells)
    NotebookClient(notebook, resources={"metadata": {"path": workspace.folder}}).execute()
    assert LAST_OUTPUT[path.stem] in str(notebook.cells[-1].outputs)
