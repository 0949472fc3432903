"""Runs, models and the registry: the only code that imports MLflow."""
