# inarow at https://DOMAIN. Put DOMAIN, and any INAROW_* settings, in a file named .env beside this one.
# Then: docker compose up --detach --build
name: inarow

services:
  inarow:
    build:
      context: ../..
      dockerfile: server/deploy/Dockerfile
      target: https
    env_file: .env
    environment:
      INAROW_DOMAIN: ${DOMAIN:?put DOMAIN=games.example.org in server/deploy/.env}
    # Behind a published port, Docker can hide a player's address, which limits and bans go by.
    network_mode: host
    volumes:
      - games:/data
    ulimits:
      nofile: 131072
    logging:
      driver: local
      options:
        max-size: 20m
        max-file: "5"
    restart: unless-stopped

volumes:
  games:
