# docs/hosting.md has the steps.
FROM python:3.11-slim-bookworm

COPY requirements/runtime.txt /src/requirements/
RUN python -m venv /opt/shotgun-diaries \
    && /opt/shotgun-diaries/bin/pip install --no-cache-dir --requirement /src/requirements/runtime.txt

COPY pyproject.toml README.md LICENSE /src/
COPY sd_core /src/sd_core
COPY adapters /src/adapters
COPY plugins /src/plugins
RUN /opt/shotgun-diaries/bin/pip install --no-cache-dir --no-deps /src

RUN useradd --uid 10001 --home-dir /data shotgun-diaries && install -d -o 10001 -m 700 /data
USER 10001
ENV PATH=/opt/shotgun-diaries/bin:$PATH SHOTGUN_DIARIES_DATA_DIR=/data
# A config.toml in this folder is read, but none is needed.
WORKDIR /data
VOLUME /data

HEALTHCHECK --interval=60s --timeout=10s --start-period=60s CMD ["shotgun-diaries", "status"]
ENTRYPOINT ["shotgun-diaries"]
CMD ["run"]
