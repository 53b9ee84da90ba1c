FROM node:22-bookworm-slim AS build
WORKDIR /source
COPY . .
RUN npm pack --pack-destination /tmp
WORKDIR /app
# The optional packages are Next's compiler and image tools, which only a build uses.
RUN tar --extract --gzip --strip-components=1 --file /tmp/countersign-*.tgz \
  && cp /source/package-lock.json . \
  && npm ci --omit=dev --omit=optional --ignore-scripts

FROM node:22-bookworm-slim
COPY --from=build /app /app
RUN ln --symbolic /app/dist/countersign.js /usr/local/bin/countersign \
  && install --directory --owner=node --group=node --mode=700 /data
# The user `node`, by number, so that Kubernetes can tell that it is not root.
USER 1000:1000
WORKDIR /data
ENV COUNTERSIGN_HOST=0.0.0.0 COUNTERSIGN_DATA_DIR=/data PORT=3000
VOLUME /data
EXPOSE 3000
HEALTHCHECK --interval=10s --timeout=5s --start-period=60s \
  CMD ["node", "--eval", "fetch(`http://127.0.0.1:${process.env.PORT}/api/health`).then((r) => process.exit(r.ok ? 0 : 1))"]
# No shell stands between, so signals reach Node.
ENTRYPOINT ["countersign"]
CMD ["serve"]
