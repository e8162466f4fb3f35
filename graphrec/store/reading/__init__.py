"""Reading the graph out, whole or in part."""
