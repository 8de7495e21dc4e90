# Copy .env.example to .env, set POSTGRES_PASSWORD, then: docker compose up --build
# The link for the first account is in the log of `web`.

x-proofdesk: &proofdesk
  build:
    context: .
    args:
      TORCH_INDEX: ${TORCH_INDEX:-}
  env_file: .env
  environment:
    DATABASE_URL: postgres://proofdesk:${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD in .env}@postgres/proofdesk
    REDIS_URL: redis://redis:6379/0
    PROOFDESK_HOME: /data
    PROOFDESK_URL: ${PROOFDESK_URL:-http://127.0.0.1:8000}
  volumes: [home:/data]
  init: true
  restart: unless-stopped
  depends_on:
    postgres: {condition: service_healthy}
    redis: {condition: service_started}

services:
  web:
    <<: *proofdesk
    # The port is published on loopback only, so whoever reaches it is your proxy.
    command: [serve, --host, 0.0.0.0, --proxy, "*"]
    ports: ["127.0.0.1:8000:8000"]
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as u; u.urlopen('http://127.0.0.1:8000/health')"]
      interval: 30s
      start_period: 60s
  research:
    <<: *proofdesk
    command: [worker, research]
  desk:
    <<: *proofdesk
    command: [worker, desk]
  schedule:
    <<: *proofdesk
    command: [worker, schedule]
  postgres:
    image: postgres:15
    environment:
      POSTGRES_USER: proofdesk
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: [postgres:/var/lib/postgresql/data]
    restart: unless-stopped
    healthcheck:
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, proofdesk]
      interval: 5s
      retries: 20
  redis:
    image: redis:7
    command: [redis-server, --save, ""]
    restart: unless-stopped

volumes:
  home:
  postgres:
