"""Who is like whom: similarity, clique communities, clusters, network metrics, rules and cards."""
