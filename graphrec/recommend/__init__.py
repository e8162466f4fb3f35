"""Lists, their filters and their reasons, and predicted stars."""
