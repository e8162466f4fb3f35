"""Putting data in and taking it out: data sets, the catalogue, a user's entries, and exports."""
