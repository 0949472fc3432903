"""What to tell a user when MLflow's store, or the place of its artifacts, fails."""

import re

from genevote.errors import InputError, causes, is_disk_full

LONGEST_REASON = 300  # characters; a server can answer with a whole page


def without_password(text: str) -> str:
    return re.sub(r"//[^/\s]*@", "//", text)


def reason(error: BaseException) -> str:
    """A library's own words, on one line."""
    return without_password(" ".join(str(error).split()))[:LONGEST_REASON].rstrip(".")


def cannot_open(uri: str, variable: str, error: Exception) -> InputError:
    """`variable` is the environment variable that names this store."""
    place = without_password(uri)
    if isinstance(error, ImportError):
        return InputError(
            f"The database at {place} needs the Python driver {error.name}. Install it, or name a "
            f"driver that you have in {variable}, as in postgresql+psycopg2://."
        )
    if "MLFLOW_ALLOW_FILE_STORE" in str(error):
        return InputError(
            f"{place} is a file store, which MLflow no longer opens. Set {variable}="
            "sqlite:///mlflow.db. To keep its runs, first run `mlflow migrate-filestore --source . "
            "--target sqlite:///mlflow.db` in the folder that holds mlruns."
        )
    if is_disk_full(error):
        return InputError(f"The disk of the MLflow store {place} is full. Free some space.")
    return InputError(
        f"Cannot open the MLflow store at {place}: {reason(causes(error)[-1])}. Check {variable}, "
        "and that the server is up or the folder can be written."
    )


def cannot_reach(action: str, location: str, error: Exception, *, is_server: bool) -> InputError:
    """For artifacts that cannot be read or written."""
    if is_disk_full(error):
        remedy = "Free some space on that disk"
    elif isinstance(error, ImportError):
        remedy = f"Install the package {error.name}"
    elif is_server:
        remedy = (
            "Check that the server is up. Give this machine access to that place, or use a new "
            "experiment (--experiment-name) on a server that runs with --serve-artifacts"
        )
    else:
        remedy = "Check that it is there and open to you; mlruns/ belongs beside mlflow.db"
    return InputError(f"Cannot {action} {without_password(location)}: {reason(error)}. {remedy}.")
