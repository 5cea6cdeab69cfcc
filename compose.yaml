# Plimsoll on PostgreSQL. Put the variables marked `:?` in .env, then run `docker compose up --build --detach`.
services:
  plimsoll:
    build: .
    restart: unless-stopped
    # For a proxy on this host, which terminates TLS and passes on /api/github/webhooks alone.
    ports: ["127.0.0.1:3000:3000"]
    environment:
      APP_ID: ${APP_ID:?the ID of the GitHub App}
      PRIVATE_KEY: ${PRIVATE_KEY:?the private key of the App, as PEM or base64}
      WEBHOOK_SECRET: ${WEBHOOK_SECRET:?the webhook secret of the App}
      DATABASE_URL: postgres://plimsoll@postgres/plimsoll
      # Apart from the URL, where some characters would need encoding.
      PGPASSWORD: ${POSTGRES_PASSWORD:?a password of your choosing}
      # Passed on if they are set.
      GITHUB_API_URL:
      GHE_HOST:
      GHE_PROTOCOL:
      LOG_LEVEL:
      PLIMSOLL_WRITES_PER_MINUTE:
    stop_grace_period: 1m
    depends_on:
      postgres: { condition: service_healthy }

  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: plimsoll
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?a password of your choosing}
    volumes: ["postgres:/var/lib/postgresql/data"]
    healthcheck:
      # Over TCP, since the first start runs a temporary server that listens only on the socket.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=plimsoll]
      interval: 5s
      retries: 12

volumes:
  postgres:
