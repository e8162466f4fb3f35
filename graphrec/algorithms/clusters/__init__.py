"""Clustering users: their features, the methods, and measures of the result."""
