FROM rust:1.95-slim-trixie AS build
WORKDIR /build
COPY Cargo.toml Cargo.lock ./
COPY src src
COPY templates templates
# The manifest names a test, so cargo wants to see it.
COPY tests/scenarios/main.rs tests/scenarios/
RUN CARGO_PROFILE_RELEASE_STRIP=true cargo build --release --locked

FROM debian:trixie-slim
# The mounted repository belongs to a user of the host, which git refuses unless the folder is marked safe.
# hadolint ignore=DL3008
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates git \
  && rm -rf /var/lib/apt/lists/* \
  && git config --system --add safe.directory /repository
COPY --from=build /build/target/release/evcompat /usr/local/bin/
WORKDIR /repository
ENTRYPOINT ["evcompat"]
