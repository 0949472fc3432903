"""Splits, search, nested cross-validation, metrics and intervals."""
