"""One package per widget. The public names are top-level: ``heldout.ThresholdExplorer``."""
