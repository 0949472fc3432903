"""One thin module a command: read the keys, call a workflow, print."""
