"""The graph of similar users: finding it, and measuring it."""
