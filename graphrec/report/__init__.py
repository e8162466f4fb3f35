"""Turns what was found about an audience into plots and one HTML page. It reads no graph."""
