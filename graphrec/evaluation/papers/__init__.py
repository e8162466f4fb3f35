"""The experiments of four papers, run with the product's own algorithms. Each module's `run` is one paper."""
