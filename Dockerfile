ARG NODE_VERSION=22

FROM mambaorg/micromamba:2 AS micromamba

# Compiles the program, and writes the sample catalogue that the demo profile sends.
FROM node:${NODE_VERSION}-bookworm-slim AS build
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts
COPY tsconfig.json ./
COPY src src
COPY examples examples
RUN npm run build && npx tsx examples/demo/write-sample.ts sample.jsonl

# tfjs-node downloads libtensorflow as it installs. Where that fails, or npm runs no install scripts, setup-native builds
# the addon instead. Where there is no libtensorflow to build on, as on Arm, the image runs on WASM, and says so.
FROM node:${NODE_VERSION}-bookworm AS native
COPY --from=micromamba /bin/micromamba /usr/local/bin/
ENV XDG_CACHE_HOME=/opt/native
WORKDIR /app
COPY package.json package-lock.json ./
RUN npm pkg delete scripts.prepare && npm ci --omit=dev
COPY --from=build /app/dist dist
RUN mkdir -p /opt/native/l2ga && node dist/cli/main.js setup-native --or-wasm

FROM node:${NODE_VERSION}-bookworm-slim
ENV NODE_ENV=production XDG_CACHE_HOME=/opt/native
WORKDIR /app
COPY --from=native /opt/native/l2ga /opt/native/l2ga
COPY --from=native /app ./
COPY --from=build /app/sample.jsonl ./
COPY schemas schemas
RUN chmod +x dist/cli/main.js && ln -s /app/dist/cli/main.js /usr/local/bin/l2ga && install -d -o node -g node /data
# By number, or Kubernetes cannot tell that it is not root.
USER 1000:1000
# Names the backend in the build's log, and fails if none loads.
RUN l2ga doctor
EXPOSE 8420 9464
ENTRYPOINT ["l2ga"]
CMD ["--help"]
