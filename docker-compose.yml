# A Neo4j for graphrec, for those who prefer Docker to the built-in server. See docs/how-to/neo4j.md.
# With `--profile serve`, graphrec's own server runs beside it. See docs/how-to/serve.md.
services:
  neo4j:
    image: neo4j:5.26
    restart: unless-stopped
    ports:
      - "127.0.0.1:7474:7474"
      - "127.0.0.1:7687:7687"
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?set NEO4J_PASSWORD to 8 or more characters, without a slash}"
      NEO4J_dbms_usage__report_enabled: "false"
      NEO4J_client_allow__telemetry: "false"
      # Otherwise a query is planned again for each new length of an id or a list, which takes a second.
      NEO4J_internal_cypher_use__parameter__size: "false"
    volumes:
      - neo4j-data:/data
    healthcheck:
      test: ["CMD", "wget", "--quiet", "--spider", "http://localhost:7474"]
      interval: 5s
      timeout: 5s
      retries: 24

  graphrec:
    profiles: [serve]
    build: .
    restart: unless-stopped
    depends_on:
      neo4j:
        condition: service_healthy
    ports:
      - "127.0.0.1:8000:8000"
    environment:
      NEO4J_URI: bolt://neo4j:7687
      NEO4J_PASSWORD: "${NEO4J_PASSWORD}"
      # Compose would demand a required variable even without this profile. graphrec itself refuses to start without it.
      GRAPHREC_TOKEN: "${GRAPHREC_TOKEN:-}"
      GRAPHREC_TMDB_TOKEN: "${GRAPHREC_TMDB_TOKEN:-}"
    volumes:
      - graphrec-cache:/home/graphrec/.cache

volumes:
  neo4j-data:
  graphrec-cache:
