"""Selectors and classifiers, as scikit-learn estimators."""
