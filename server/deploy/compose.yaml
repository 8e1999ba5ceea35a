# inarow at https://DOMAIN, behind Caddy. Put DOMAIN, and any INAROW_* settings, in a file named .env
# beside this one. Then: docker compose up --detach --build
name: inarow

services:
  inarow:
    build:
      context: ../..
      dockerfile: server/deploy/Dockerfile
    env_file: .env
    environment:
      INAROW_LISTEN: ${INAROW_LISTEN:-127.0.0.1:8080}
      INAROW_TRUSTED_PROXIES: ${INAROW_TRUSTED_PROXIES:-127.0.0.1}
    network_mode: host
    volumes:
      - games:/data
    ulimits:
      nofile: 131072
    restart: unless-stopped

  caddy:
    image: caddy:2
    environment:
      DOMAIN: ${DOMAIN:?put DOMAIN=games.example.org in server/deploy/.env}
    # Behind a published port, Docker can hide a player's address, which limits and bans go by.
    network_mode: host
    volumes:
      - ./Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
    ulimits:
      nofile: 262144
    restart: unless-stopped

volumes:
  games:
  certificates:
