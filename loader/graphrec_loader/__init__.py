"""Files in, validated typed tables out. Knows nothing of Neo4j."""
