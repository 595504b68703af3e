# docker compose -f deploy/compose.yaml run --rm study
# docker compose -f deploy/compose.yaml cp scheduler:/data/results/report.html .
name: ppiaudit

x-ppiaudit: &ppiaudit
  image: ppiaudit
  build:
    context: ..
    dockerfile: deploy/Dockerfile
  volumes:
    - data:/data

services:
  # Only the dashboard is published, and on loopback: whoever reaches the scheduler can run code.
  scheduler:
    <<: *ppiaudit
    command: [dask, scheduler]
    ports:
      - 127.0.0.1:8787:8787

  worker:
    <<: *ppiaudit
    command: [dask, worker, "tcp://scheduler:8786", --nthreads, "1", --memory-limit, 4GB]
    depends_on: [scheduler]
    deploy:
      replicas: 2

  study:
    <<: *ppiaudit
    command: [ppiaudit, run, /studies/latest.toml, --out, /data/results, --scheduler, "tcp://scheduler:8786"]
    depends_on: [scheduler, worker]

volumes:
  data:
