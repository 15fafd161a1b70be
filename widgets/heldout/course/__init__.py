"""Load a course's notebooks, execute their cells, and render them as HTML pages."""
