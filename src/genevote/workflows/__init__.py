"""What the commands do, as functions that return values: the Python interface."""
