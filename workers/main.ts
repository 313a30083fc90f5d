// The worker: one a state folder, for all of its repositories.

import { randomBytes } from 'node:crypto';
import { fileURLToPath } from 'node:url';
import { Client } from '@temporalio/client';
import { Worker } from '@temporalio/worker';
import { attempts } from '../activities/heartbeat.ts';
import * as activities from '../activities/index.ts';
import { sendQueuedPages } from '../activities/pages/outbox.ts';
import { identify } from '../activities/runner/identity.ts';
import { spawnThroughKeeper } from '../activities/runner/keeper-client.ts';
import { writeJson } from '../activities/state/files.ts';
import { homeId, taskQueueOf } from '../activities/state/home.ts';
import { tryLock } from '../activities/state/lock.ts';
import { listRecords, repositoryKeys } from '../activities/state/records.ts';
import { mirror } from '../activities/story/github/mirror.ts';
import { resumeWrapUps } from '../activities/story/github/wrap-up.ts';
import { changes, LiveStory } from '../activities/story/live-story.ts';
import { takeOver } from '../activities/story/take-over.ts';
import { isInTeam } from '../activities/team/state.ts';
import { thisBuild } from '../model/build-info.ts';
import { EXIT, HandrailError, messageOf } from '../model/errors.ts';
import { refOf } from '../model/record.ts';
import { openGate } from '../model/status.ts';
import { connectToCluster, keepHistories } from './cluster.ts';
import { engineFiles, type WorkerState } from './engine-state.ts';
import { gitHubWatcher } from './github-watcher.ts';
import { log, startLog, withoutSecrets } from './log.ts';
import { loopSchedules } from './loop-schedules.ts';
import { keepLoops } from './loops.ts';
import { metricsAddress } from './metrics-address.ts';
import { watchStorage } from './mishaps.ts';
import { HEARTBEAT_INTERVAL } from './pace.ts';
import { boundRawOutput } from './raw-output.ts';
import { keepRelations } from './relations.ts';
import { serveRequests } from './request-server.ts';
import { requestsFor } from './requests.ts';
import { installRuntime } from './runtime.ts';
import { storyWorkflows } from './story-workflows.ts';
import { dropAllTaken } from './taken-stories.ts';
import { teamOn } from './team.ts';
import { watchOverEngine } from './watchdog.ts';

const SHUTDOWN_LIMIT_MS = 1500;
const OVERDUE_MS = 1500;

const isForeground = process.argv[1] !== fileURLToPath(import.meta.url);

async function main(): Promise<void> {
  if (!tryLock('worker')) throw new HandrailError('blocked', 'Another worker serves this state folder.', '');
  spawnThroughKeeper();
  startLog({ isForeground });
  boundRawOutput();
  const metrics = metricsAddress();
  installRuntime(metrics);
  const { connection, ...cluster } = await connectToCluster();
  const { namespace } = cluster;
  const taskQueue = taskQueueOf(homeId());
  const client = new Client({ connection, namespace });
  if (cluster.isEmbedded) await keepHistories(client);
  const worker = await Worker.create({
    connection,
    namespace,
    taskQueue,
    activities,
    workflowBundle: { codePath: fileURLToPath(new URL('workflows.js', import.meta.url)) },
    // Activities mostly wait, and `[agents] parallel` limits the real work.
    maxConcurrentActivityTaskExecutions: 5000,
    maxConcurrentLocalActivityExecutions: 1000,
    // A task lasts as long as its local activities, so this, less the polls, is how many stories do git's work at once.
    maxConcurrentWorkflowTaskExecutions: 25,
    maxConcurrentWorkflowTaskPolls: 5,
    maxCachedWorkflows: 400,
    maxHeartbeatThrottleInterval: HEARTBEAT_INTERVAL,
    // Tasks that were meant for a dead worker reach the next one after this long.
    stickyQueueScheduleToStartTimeout: '1s',
  });
  const records = repositoryKeys().flatMap(listRecords);
  for (const record of records) await Promise.resolve(record).then(takeOver).catch(console.error);
  const workflows = storyWorkflows(client, taskQueue);
  const watcher = gitHubWatcher(workflows);
  changes.on('saved', watcher.follow).on('saved', (story) => void mirror(story));
  const relations = keepRelations(workflows);
  const loops = keepLoops(loopSchedules(client, taskQueue));
  // First, or a story that was moved meanwhile would start its lost run again.
  if (isInTeam()) await dropAllTaken(workflows, records);
  const running = worker.run();

  const team = teamOn(client, cluster);
  const requests = requestsFor(client, taskQueue, workflows, watcher, loops, team);
  const token = randomBytes(24).toString('hex');
  const port = await serveRequests(requests, token);
  const state: WorkerState = {
    process: identify(process.pid),
    build: thisBuild,
    ...cluster,
    isForeground,
    metrics,
    port,
    token,
  };
  writeJson(engineFiles.worker, state);
  log('info', `Worker ${process.pid} serves ${taskQueue} on ${cluster.address}.`);

  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    process.on(signal, () => {
      if (worker.getState() === 'RUNNING') worker.shutdown();
      // Ending here is safe: the next worker picks every step up where it stands.
      setTimeout(() => process.exit(), SHUTDOWN_LIMIT_MS);
    });
  }
  watchOverEngine(state);
  sendQueuedPages();
  loops.start();
  team.stayListed();
  void resumeWrapUps();
  void watchStorage(workflows);
  for (const story of records.flatMap((record) => (record.github && LiveStory.find(refOf(record))) || []))
    changes.emit('saved', story);

  const recover = (story: LiveStory | undefined) =>
    story && workflows.recover(story).catch((error) => console.error(error));
  attempts.on(
    'calledOff',
    (workflowId) => worker.getState() === 'RUNNING' && recover(LiveStory.withWorkflow(workflowId)),
  );
  for (const record of records.filter((each) => !each.ending && !openGate(each))) {
    const story = LiveStory.find(refOf(record));
    if (story)
      void workflows
        .unstick(story)
        .then(() => recover(story))
        .then(() => relations.catchUp(story));
  }
  // A workflow that ends in a wait, or in a local activity, calls no attempt off. It shows only as a step that nobody takes.
  let suspects = new Set<LiveStory>();
  setInterval(() => {
    const unattended = LiveStory.unattended();
    for (const story of unattended) if (suspects.has(story)) recover(story);
    suspects = new Set(unattended.filter((story) => !suspects.has(story)));
  }, OVERDUE_MS);
  await running;
}

// A failed write of progress, on a full disk, must not take every story's worker down.
process.on('uncaughtException', (error) => console.error(error));

main().then(
  () => process.exit(),
  (error: unknown) => {
    console.error(error);
    const { kind, message, next } =
      error instanceof HandrailError ? error : new HandrailError('outside', messageOf(error), 'Run: handrail doctor');
    process.stderr.write(withoutSecrets(`${message}\n${next}\n`));
    process.exit(EXIT[kind]);
  },
);
