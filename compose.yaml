# Countersign on Postgres. Settings go in a file named .env beside this one: see docs/install.md.
name: countersign

services:
  countersign:
    build: .
    env_file: .env
    environment:
      DATABASE_URL: postgres://countersign@postgres/countersign
      # Apart from the URL, where some characters would have to be escaped.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Put a password in .env, as docs/install.md shows}
    ports:
      # This machine only: put a TLS proxy in front.
      - 127.0.0.1:3000:3000
    volumes:
      - data:/data
    depends_on:
      postgres:
        condition: service_healthy
    init: true
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: [no-new-privileges:true]
    restart: unless-stopped

  postgres:
    image: postgres:17-bookworm
    environment:
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Put a password in .env, as docs/install.md shows}
    configs:
      - source: create-database
        target: /docker-entrypoint-initdb.d/countersign.sql
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that runs during set-up listens only on a socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=countersign]
      interval: 5s
      start_period: 60s
    restart: unless-stopped

configs:
  # The password passes to a role that owns one database. The superuser is left with no way in over the network.
  create-database:
    content: |
      \getenv password POSTGRES_PASSWORD
      create role countersign login password :'password';
      create database countersign owner countersign;
      alter role postgres password null;

volumes:
  data:
  postgres:
