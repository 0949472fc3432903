"""A model as a workbook whose formulas call a pasted sample."""
