"""Classifiers, preprocessing and the fitted model that gets stored."""
