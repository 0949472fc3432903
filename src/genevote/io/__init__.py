"""From files and the catalogue to a `Cohort`."""
