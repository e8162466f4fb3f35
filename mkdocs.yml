# `mkdocs serve` shows the manual as a site. It needs the `docs` extra.
site_name: graphrec
strict: true
theme:
  name: readthedocs
  # Highlighting would load a script from another host.
  highlightjs: false
validation:
  anchors: warn
  omitted_files: warn
markdown_extensions:
  - mkdocs-click
  # Unlike the built-in extension, this one accepts the `title=` of the examples' files.
  - pymdownx.superfences
plugins:
  - search
  - mkdocstrings:
      handlers:
        python:
          options:
            docstring_style: numpy
            # The signatures have the types, and a parameter's name is not always one of them.
            docstring_options: {warnings: false}
            show_root_heading: true
            show_root_full_path: false
            show_source: false
            members_order: source
nav:
  - Start here: index.md
  - Tutorials:
      - tutorials/explore.md
      - tutorials/service.md
      - tutorials/watch.md
      - tutorials/measure.md
  - How to:
      - how-to/load.md
      - how-to/tmdb.md
      - how-to/recommend.md
      - how-to/describe.md
      - how-to/similar.md
      - how-to/communities.md
      - how-to/audience.md
      - how-to/cypher.md
      - how-to/python.md
      - how-to/evaluate.md
      - how-to/serve.md
      - how-to/neo4j.md
      - how-to/backups.md
      - how-to/dask.md
  - Reference:
      - reference/commands.md
      - reference/python.md
      - reference/http.md
      - reference/schema.md
      - reference/files.md
      - reference/limits.md
      - reference/methods.md
      - reference/glossary.md
  - Background:
      - accuracy.md
      - performance.md
      - papers.md
      - architecture.md
