"""The graph as a whole: its status, builds, backups and reset, and running Cypher on it."""
