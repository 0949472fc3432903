"""One module a command: the only code that imports Hydra."""
