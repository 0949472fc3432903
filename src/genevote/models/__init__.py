"""A fitted model as plain data: its steps, its input checks, its storage and its migrations."""
