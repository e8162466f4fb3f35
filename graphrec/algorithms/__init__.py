"""Pure functions on arrays and networkx graphs. Nothing here reads or writes anything."""
