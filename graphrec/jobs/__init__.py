"""Export from the graph, compute, write back."""
