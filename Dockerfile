ARG GO_IMAGE=docker.io/library/golang:1.26

FROM ${GO_IMAGE} AS build
WORKDIR /src
COPY go.mod go.sum ./
RUN go mod download
COPY . .
ARG VERSION=
RUN mkdir -p /owned/data /image/tmp && chmod 700 /owned/data && chmod 1777 /image/tmp && \
    CGO_ENABLED=0 go build -trimpath -o /image/usr/local/bin/fallible \
      -ldflags "-s -X github.com/fallible/fallible/cmd/fallible/cli.version=${VERSION}" ./cmd/fallible

FROM scratch
# The certificates let it trust a hosted PostgreSQL.
COPY --from=build /etc/ssl/certs/ca-certificates.crt /etc/ssl/certs/
COPY --from=build /image/ /
COPY --from=build --chown=65532:65532 /owned/ /
USER 65532:65532
ENV PATH=/usr/local/bin FALLIBLE_DATA=/data/store
WORKDIR /data
VOLUME /data
EXPOSE 7400 7480
HEALTHCHECK --interval=10s --timeout=5s --start-period=30s CMD ["fallible", "health"]
ENTRYPOINT ["fallible"]
CMD ["serve", "/contest/contest.yaml", "--listen", ":7400"]
