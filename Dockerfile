FROM node:22-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY . .
RUN npm run build && npm run build:web && npm prune --omit=dev --ignore-scripts

FROM node:22-bookworm-slim
RUN apt-get update \
  && apt-get install --yes --no-install-recommends ca-certificates git openssh-client tini \
  && rm -rf /var/lib/apt/lists/* \
  && install --directory --owner=node --group=node /var/lib/codeatlas \
  && ln --symbolic /app/dist/codeatlas.cjs /usr/local/bin/codeatlas
COPY --from=build /app/package.json /app/
COPY --from=build /app/node_modules /app/node_modules
COPY --from=build /app/dist /app/dist

# A service writes only to CODEATLAS_HOME and /tmp, so the root file system can be read-only.
ENV NODE_ENV=production
ENV CODEATLAS_HOME=/var/lib/codeatlas
ENV CODEATLAS_HOST=0.0.0.0
# The user `node`, by number, so that Kubernetes can tell that it is not root.
USER 1000:1000
EXPOSE 7420 9464
# Git leaves orphaned processes, which Node does not reap.
ENTRYPOINT ["tini", "--", "codeatlas"]
CMD ["--help"]
