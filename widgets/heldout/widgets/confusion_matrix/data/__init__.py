"""The predictions that `ConfusionMatrixExplorer` shows: on digit images, or on the user's data."""
