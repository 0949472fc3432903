"""`Cohort`, gene ids, and the checks for what would spoil a result."""
