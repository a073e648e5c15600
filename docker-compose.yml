name: taintdeck

services:
  taintdeck:
    build: .
    restart: unless-stopped
    init: true
    stop_grace_period: 30s
    read_only: true
    tmpfs: [/tmp]
    cap_drop: [ALL]
    security_opt: ['no-new-privileges:true']
    ports: ['127.0.0.1:8080:8080']
    environment:
      DATABASE_URL: postgresql://taintdeck:${POSTGRES_PASSWORD:?put it in .env, from openssl rand -hex 32}@postgres/taintdeck
      TAINTDECK_SECRET_KEY: ${TAINTDECK_SECRET_KEY:?put it in .env, from openssl rand -hex 32}
      TAINTDECK_ADMIN_TOKEN: ${TAINTDECK_ADMIN_TOKEN:-}
      TAINTDECK_PUBLIC_URL: ${TAINTDECK_PUBLIC_URL:-}
    depends_on:
      postgres:
        condition: service_healthy

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: taintdeck
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?put it in .env, from openssl rand -hex 32}
    volumes: ['database:/var/lib/postgresql/data']
    healthcheck:
      # Over TCP, because the server that initialises a new volume listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, taintdeck]
      interval: 2s
      retries: 30

volumes:
  database:
