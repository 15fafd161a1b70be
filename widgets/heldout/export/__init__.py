"""Export a course as a static site, and its decks as PDF files."""
