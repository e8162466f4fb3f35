"""Writing data sets and catalogues."""
