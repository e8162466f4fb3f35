"""Movie recommendations, each with its reason, from a Neo4j graph."""
