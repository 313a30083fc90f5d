# Temporal on PostgreSQL, its web UI and one worker. See docs/cluster.md.
name: handrail

# The database has no published port, and the worker, where agents run, is not on its network.
x-password: &password ${POSTGRES_PASSWORD:-temporal}

x-service: &service
  restart: unless-stopped
  logging:
    driver: local # Rotated, which Docker's default is not.

x-health: &health
  interval: 5s
  timeout: 5s
  retries: 6
  start_period: 60s

# A job ends, so its exit code stands for its health. Each is safe to repeat.
x-job: &job
  image: temporalio/admin-tools:1.31.2
  restart: on-failure:10
  entrypoint: [sh, -euc]

services:
  postgres:
    <<: *service
    image: postgres:16.15-bookworm
    environment:
      POSTGRES_USER: temporal
      POSTGRES_PASSWORD: *password
    networks: [database]
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      <<: *health
      # Over TCP, since the server that makes a new database answers only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, temporal]

  schema:
    <<: *job
    depends_on:
      postgres: { condition: service_healthy }
    environment:
      SQL_PASSWORD: *password
    networks: [database]
    command:
      - |
        migrate() {
          tool="temporal-sql-tool --plugin postgres12 --ep postgres -p 5432 -u temporal --db $$1"
          $$tool create
          $$tool setup-schema -v 0.0
          $$tool update-schema -d "/etc/temporal/schema/postgresql/v12/$$2/versioned"
        }
        migrate temporal temporal
        migrate temporal_visibility visibility

  temporal:
    <<: *service
    image: temporalio/server:1.31.2
    depends_on:
      schema: { condition: service_completed_successfully }
    environment:
      DB: postgres12
      DB_PORT: 5432
      POSTGRES_SEEDS: postgres
      POSTGRES_USER: temporal
      POSTGRES_PWD: *password
      SQL_MAX_CONNS: 10 # Each of its four parts has a pool, and PostgreSQL takes 100 connections.
      SQL_MAX_IDLE_CONNS: 10
      BIND_ON_IP: 0.0.0.0
      # All of its parts are in this container, whose other addresses change.
      TEMPORAL_BROADCAST_ADDRESS: 127.0.0.1
      DYNAMIC_CONFIG_FILE_PATH: /etc/temporal/tuning.yaml
      LOG_LEVEL: warn
    configs:
      - { source: tuning, target: /etc/temporal/tuning.yaml }
    networks: [default, database]
    ports:
      - 127.0.0.1:7233:7233
    healthcheck:
      <<: *health
      test: [CMD, nc, -z, 127.0.0.1, "7233"]

  namespace:
    <<: *job
    depends_on:
      temporal: { condition: service_healthy }
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    command:
      # The port opens before the server is ready, and a new namespace takes seconds to reach all of its parts.
      - |
        for _ in $$(seq 60); do
          temporal workflow count --namespace default && exit
          temporal operator namespace create --namespace default --retention 30d || sleep 2
        done
        exit 1

  ui:
    <<: *service
    image: temporalio/ui:2.52.1
    depends_on:
      temporal: { condition: service_healthy }
    environment:
      TEMPORAL_ADDRESS: temporal:7233
    ports:
      - 127.0.0.1:8233:8080
    healthcheck:
      <<: *health
      test: [CMD, wget, -q, -O, /dev/null, "http://127.0.0.1:8080/healthz"]

  worker:
    <<: *service
    build:
      context: .
      args:
        AGENTS: ${HANDRAIL_AGENTS:-}
    command: [handrail, worker]
    depends_on:
      namespace: { condition: service_completed_successfully }
    # Tokens, agents' keys and a git identity.
    env_file:
      - { path: worker.env, required: false }
    environment:
      TEMPORAL_ADDRESS: temporal:7233
      HANDRAIL_HOME: /var/lib/handrail
      HANDRAIL_METRICS: 0.0.0.0:9464
    volumes:
      - state:/var/lib/handrail
      - home:/home/handrail
    ports:
      - 127.0.0.1:9464:9464
    cap_drop: [ALL]
    # Bubblewrap needs no capability. It needs to make a user namespace, to mount in it, and a /proc with nothing masked.
    security_opt:
      - no-new-privileges
      - seccomp=docker/seccomp.json
      - apparmor=unconfined
      - systempaths=unconfined
    healthcheck:
      <<: *health
      # Not a handrail command, which could start an engine. This metric appears once the worker polls Temporal.
      test:
        - CMD-SHELL
        - curl -fs --noproxy '*' "http://127.0.0.1:$${HANDRAIL_METRICS##*:}/metrics" | grep -q '^temporal_num_pollers'

configs:
  # The same as the embedded server's, in workers/server.ts.
  tuning:
    content: |
      history.transferProcessorMaxPollRPS: [{ value: 1000 }]
      system.enableActivityEagerExecution: [{ value: true }]
      history.timerProcessorMaxTimeShift: [{ value: 50ms }]
      matching.numTaskqueueReadPartitions: [{ value: 1 }]
      matching.numTaskqueueWritePartitions: [{ value: 1 }]
      frontend.enableServerVersionCheck: [{ value: false }]

networks:
  database:
    internal: true

volumes:
  database:
  state:
  home:
