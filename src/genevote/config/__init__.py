"""The typed config, and the only code that imports Hydra."""
