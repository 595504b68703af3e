# From the repository's root:  docker build -f deploy/Dockerfile -t ppiaudit .
FROM python:3.12-slim-bookworm

# hadolint ignore=DL3008
RUN apt-get update \
    && apt-get install -y --no-install-recommends mmseqs2 \
    && rm -rf /var/lib/apt/lists/*

COPY pyproject.toml README.md LICENSE /src/
COPY pipeline /src/pipeline
COPY deploy/studies /studies
RUN pip install --no-cache-dir /src \
    && useradd --uid 1000 --create-home ppiaudit \
    && install -d -o ppiaudit /data

USER 1000
WORKDIR /data
ENV NUMBA_CACHE_DIR=/tmp/numba MPLCONFIGDIR=/tmp/matplotlib
CMD ["ppiaudit", "--help"]
