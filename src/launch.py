"""The start of `mlflow run`: Python puts this folder, with this checkout's code, first."""

from genevote.cli.main import main

if __name__ == "__main__":
    main()
