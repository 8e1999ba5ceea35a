# From the top of the repository: docker build --file server/deploy/Dockerfile --tag inarow .

FROM rust:1.95-bookworm AS build
WORKDIR /source
COPY . .
RUN cargo build --profile dist --locked --package inarow && strip target/dist/inarow

FROM debian:bookworm-slim
# The certificates are for the services that inarow calls, such as Let's Encrypt and browsers' push services.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /source/target/dist/inarow /usr/local/bin/
# The capability lets an ordinary user open ports 443 and 80 on the machine's own network.
RUN apt-get update && apt-get install --yes --no-install-recommends libcap2-bin && rm -r /var/lib/apt/lists/* \
    && setcap cap_net_bind_service=+ep /usr/local/bin/inarow \
    && install --directory --owner=10001 --group=10001 /data
USER 10001:10001
WORKDIR /data
VOLUME /data
ENV INAROW_LISTEN=0.0.0.0:8080
EXPOSE 8080
CMD ["inarow", "serve"]
