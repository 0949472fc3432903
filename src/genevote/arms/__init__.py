"""The ways to go from training samples to a model."""
