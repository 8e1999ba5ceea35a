# From the top of the repository: docker build --file server/deploy/Dockerfile --tag inarow .

FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --profile dist --locked --package inarow && strip target/dist/inarow

FROM debian:bookworm-slim AS base
# The certificates are for the services that inarow calls, such as Let's Encrypt and browsers' push services.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /source/target/dist/inarow /usr/local/bin/
RUN install --directory --owner=10001 --group=10001 /data
WORKDIR /data
VOLUME /data
CMD ["inarow", "serve"]

# For compose.yaml: an ordinary user may open ports 443 and 80 on the machine's own network.
FROM base AS https
# No version is pinned, because Debian withdraws old ones.
# hadolint ignore=DL3008
RUN apt-get update && apt-get install --yes --no-install-recommends libcap2-bin && rm -r /var/lib/apt/lists/* \
    && setcap cap_net_bind_service=+ep /usr/local/bin/inarow
USER 10001:10001

# The default: plain HTTP, which needs no capability.
FROM base
USER 10001:10001
ENV INAROW_LISTEN=0.0.0.0:8080
EXPOSE 8080
