# From the repository's root: docker build -f docker/Dockerfile -t pawl .
ARG BASE=docker.io/library/debian:12-slim

FROM ${BASE} AS build
WORKDIR /src
COPY scripts/packages.sh scripts/
RUN bash -c 'source scripts/packages.sh && install_packages "${build_packages[@]}" "${packaging_packages[@]}"'
COPY . .
ARG CMAKE_OPTIONS=""
# A package of the program alone, which knows the libraries that it needs.
RUN cmake --preset release -DPAWL_BUILD_TESTS=OFF ${CMAKE_OPTIONS} \
    && cmake --build --preset release --parallel "$(nproc)" --target pawl \
    && cpack --config build/release/CPackConfig.cmake -G DEB -B /dist \
        -D "CPACK_INSTALL_CMAKE_PROJECTS=/src/build/release;pawl;program;/" \
        -D CPACK_DEBIAN_FILE_NAME=pawl.deb

FROM ${BASE}
LABEL org.opencontainers.image.title="Pawl" \
      org.opencontainers.image.description="A deterministic lockstep simulation server" \
      org.opencontainers.image.licenses="MIT"
COPY --from=build /dist/pawl.deb /var/cache/
RUN apt-get update -qq \
    && DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends \
        /var/cache/pawl.deb ca-certificates \
    && apt-get clean \
    && rm -rf /var/cache/pawl.deb /var/lib/apt/lists/* \
    && groupadd --gid 10001 pawl \
    && useradd --uid 10001 --gid pawl --no-log-init --home-dir /data --shell /usr/sbin/nologin pawl \
    && install -d -o pawl -g pawl /data

# By number, so that Kubernetes can tell that it is not root.
USER 10001:10001
WORKDIR /data
# Variables and not flags, so that the other subcommands find the same server and secret.
ENV PAWL_HOST=0.0.0.0 \
    PAWL_DATA=/data \
    PAWL_MAKE_SECRET=true \
    PAWL_SCENE=/usr/share/pawl/scenes/playground.json
EXPOSE 7400 7400/udp 7401
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s CMD ["pawl", "health"]
ENTRYPOINT ["pawl"]
CMD ["serve"]
