"""The Workbench's headless core: from a table to a tested model."""
