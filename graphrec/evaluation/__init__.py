"""Splits, metrics and experiments. They work in memory and never change the graph."""
