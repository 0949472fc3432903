"""Runs, models and the registry: the only code that imports MLflow."""

from genevote.mlflow_settings import mlflow_settings

with mlflow_settings():  # MLflow starts its telemetry as it is imported
    import mlflow  # noqa: F401
