"""Render a scene as SVG in a browser, or as a matplotlib Figure. Internal."""
