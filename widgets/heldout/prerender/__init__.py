"""Frames computed ahead of time, for pages that have no kernel. Internal."""
