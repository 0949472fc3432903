"""The `genevote` command."""

import gc
import io
import os
import signal
import sys
from types import ModuleType

from genevote import __version__
from genevote.cli.arguments import split_arguments
from genevote.errors import InputError, machine_failures, unknown
from genevote.importing import quickly_imported
from genevote.mlflow_settings import SETTINGS

COMMANDS = {
    "run": "compare arms under nested cross-validation, and register their models",
    "check": "show what is read from a cohort, and what looks wrong in it",
    "predict": "call new samples with a registered model",
    "validate": "score a model version on an independent cohort",
    "adapt": "make a version for another laboratory, from its samples",
    "export": "write a version as a workbook that a laboratory can run",
    "models": "list the versions, their aliases and their scores",
    "promote": "make a version the champion, if the evidence allows",
    "rollback": "restore the champion before this one",
    "ui": "browse runs and models in MLflow's UI",
    "reproduce": "repeat the two papers' tables, under their protocols and leak-free",
    "results": "write the page of results from the newest runs",
}

MLFLOW_DEFAULTS = SETTINGS | {"MLFLOW_LOGGING_LEVEL": "WARNING"}


def main() -> None:
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # so that the run is marked KILLED
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")  # a console may lack a label's letters
    status = execute(sys.argv[1:])
    try:
        sys.stdout.flush()
    except OSError:  # already reported, and Python would try again as it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    gc.freeze()  # else Python spends half a second on freeing the libraries' objects
    sys.exit(status)


def execute(words: list[str]) -> int:
    """Run a command line and return its exit status."""
    os.environ.update(MLFLOW_DEFAULTS | os.environ)  # before MLflow is imported
    try:
        with machine_failures():
            _dispatch(words)
            sys.stdout.flush()
    except BrokenPipeError:  # the reader, such as `head`, has seen enough
        return 141
    except InputError as error:
        print(f"Error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("Interrupted.", file=sys.stderr)
        return 130
    return 0


def _dispatch(words: list[str]) -> None:
    if not words or words[0] in ("-h", "--help", "help"):
        listed = "\n".join(f"  {name:<10} {purpose}" for name, purpose in COMMANDS.items())
        print(f"Usage: genevote COMMAND [key=value ...]\n\n{listed}\n")
        print("`genevote COMMAND --help` lists a command's keys.")
    elif words[0] == "--version":
        print(__version__)
    elif words[0] not in COMMANDS:
        raise unknown("command", words[0], COMMANDS)
    elif {"-h", "--help"} & set(words):
        print(f"Usage: genevote {words[0]} [key=value ...]\n\nTo {COMMANDS[words[0]]}.\n")
        print(_imported(words[0]).describe_keys())
    else:
        keys = split_arguments(words[1:])
        if experiment := keys.pop("experiment-name", None):
            os.environ["MLFLOW_EXPERIMENT_NAME"] = experiment
        if os.environ.get("MLFLOW_EXPERIMENT_NAME"):  # here, a name beats a number
            os.environ.pop("MLFLOW_EXPERIMENT_ID", None)
        _imported(words[0]).execute(keys)


def _imported(command: str) -> ModuleType:
    module = quickly_imported(f"genevote.cli.{command}")
    gc.freeze()  # later sweeps pass over them too, which only a process of our own may ask
    return module
