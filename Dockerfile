# Handrail's worker. docs/cluster.md says how to run it.
# Any Debian image with Node serves. Temporal's native core needs glibc.
ARG BASE=node:26.15.1-bookworm-slim

FROM ${BASE} AS package
WORKDIR /source
COPY package.json package-lock.json ./
COPY scripts/install.js scripts/packages.js scripts/prepare.js scripts/
RUN node scripts/install.js
COPY . .
RUN npm run build && mkdir /package && npm pack --pack-destination /package

FROM ${BASE}
RUN apt-get update \
  && apt-get install --yes --no-install-recommends bubblewrap ca-certificates curl git openssh-client tini \
  && rm -rf /var/lib/apt/lists/*
COPY --from=package /package /package
# Agents' programs, as npm packages.
ARG AGENTS=""
RUN npm install --global /package/*.tgz ${AGENTS} && npm cache clean --force
ENV HANDRAIL_HOME=/var/lib/handrail
RUN useradd --create-home --uid 10001 --shell /bin/bash handrail \
  && install --directory --owner handrail --group handrail --mode 700 "$HANDRAIL_HOME"
USER handrail
WORKDIR /home/handrail
# Runs are detached, so something must reap them.
ENTRYPOINT ["tini", "--"]
CMD ["handrail", "worker"]
