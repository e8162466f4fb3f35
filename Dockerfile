# graphrec's server, for a Neo4j that runs elsewhere. It needs NEO4J_URI, NEO4J_PASSWORD and GRAPHREC_TOKEN.
FROM python:3.14-slim

COPY . /src
RUN pip install --no-cache-dir /src && useradd --create-home graphrec
USER graphrec
WORKDIR /home/graphrec
# Posters and the model for descriptions are kept here. A volume takes its owner from the folder that it covers.
RUN mkdir .cache

EXPOSE 8000
HEALTHCHECK --start-period=2m CMD ["python", "-c", "import os, urllib.request as web; web.urlopen(web.Request('http://127.0.0.1:8000/api/health/live', headers={'Authorization': 'Bearer ' + os.environ['GRAPHREC_TOKEN']}))"]
ENTRYPOINT ["graphrec"]
CMD ["serve", "--host", "0.0.0.0", "--allow-host", "graphrec"]
