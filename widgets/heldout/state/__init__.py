"""A widget without its transport: traits, snapshots, caching and the browser protocol. Internal.

Nothing here imports ipywidgets or IPython. `heldout.explorer` exports the public names.
"""
