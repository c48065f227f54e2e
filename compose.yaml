# A team's server and its console, published on this machine alone. Put TLS in front: docs/teams.md.
name: offlocal

x-offlocal: &offlocal
  build: .
  restart: unless-stopped
  init: true
  read_only: true
  tmpfs: [/tmp]
  cap_drop: [ALL]
  security_opt: ["no-new-privileges:true"]
  depends_on:
    database: {condition: service_healthy}
  # Provider tokens and other settings.
  env_file: .env
  environment:
    OFFLOCAL_DATABASE_URL: postgresql://offlocal:${POSTGRES_PASSWORD:?Set it in .env, to letters and digits}@database/offlocal
    HTTP_ALLOWED_HOSTS: ${HTTP_ALLOWED_HOSTS:-localhost}
    OFFLOCAL_CONSOLE_URL: ${OFFLOCAL_CONSOLE_URL:-http://localhost:7420}

services:
  server:
    <<: *offlocal
    ports: ["127.0.0.1:8000:8000"]
    # Longer than HTTP_SHUTDOWN_SECONDS, so that running calls finish.
    stop_grace_period: 40s

  console:
    <<: *offlocal
    command: [offlocal, console, --host, 0.0.0.0, --port, "7420", --no-browser]
    ports: ["127.0.0.1:7420:7420"]
    healthcheck: {disable: true}

  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: offlocal
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD}
    volumes: ["database:/var/lib/postgresql/data"]
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, offlocal]
      interval: 5s
      retries: 12

volumes:
  database:
