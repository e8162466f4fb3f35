"""Titles: how they are written, and which movie one means."""
