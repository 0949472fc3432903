"""From files and the catalogue to a checked cohort."""
