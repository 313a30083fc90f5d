// The figures that Handrail is held to, each beside its target.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { Client, Connection } from '@temporalio/client';
import { engineProcesses, keeperOf } from '../support/engine.js';
import { compared, median, SAMPLES, succeeded } from './measure.js';
import { addShippedStories, createRepository, storyIds } from './repository.js';
import { compareInNewRepositories, compareInUsedRepository, timeBuild } from './stories.js';

const IDLE_MS = 60_000;

const row = (measured, target, detail = '', isWhole = true) => ({
  measured: Number(measured.toFixed(2)),
  target,
  holds: isWhole && measured <= target,
  detail,
});

/** A worker that has run for a while has compiled its code. */
async function warmUp(machine) {
  const ids = storyIds(100);
  await timeBuild(machine, await createRepository(machine, ids, 10), ids);
}

const judged = ({ measured, detail, fewest }, target, count) => row(measured, target, detail, fewest === count);

export async function againstPeer(machine) {
  await warmUp(machine);
  return {
    '20 stories, × Sandcastle': judged(await compareInNewRepositories(machine, 20), 0.5, 20),
    '1 story, × Sandcastle': judged(await compareInNewRepositories(machine, 1), 0.75, 1),
  };
}

export async function inLargeRepository(machine) {
  return {
    '20 stories in 5,000 files, × Sandcastle': judged(await compareInUsedRepository(machine, 20, 5000), 0.5, 20),
  };
}

export async function againstNode(machine) {
  const cwd = await createRepository(machine, ['s0'], 10);
  await timeBuild(machine, cwd, ['s0']);
  succeeded(await machine.run(['loops', 'init'], { cwd }));
  const rows = {};
  for (const [command, target] of Object.entries({
    '--help': 2,
    '--version': 2,
    'story list': 4,
    'loops next digest': 4,
  })) {
    const { ratio, ms } = await compared(runner(machine, cwd, command), () =>
      machine.exec(process.execPath, ['-e', '0']),
    );
    rows[`${command}, × Node`] = row(ratio, target, `${Math.round(ms)} ms`);
  }
  return rows;
}

const runner = (machine, cwd, command) => async () => succeeded(await machine.start(command.split(' '), { cwd }));

export async function manyAtOnce(machine) {
  await warmUp(machine);
  const { worker } = engineProcesses(machine);
  const each = async (count) => {
    const ids = storyIds(count);
    const { ms, finished } = await timeBuild(machine, await createRepository(machine, ids, 10), ids);
    return { ms: ms / count, isWhole: finished === count };
  };
  const pairs = [];
  for (let pair = 0; pair < SAMPLES; pair++) pairs.push({ few: await each(20), many: await each(200) });
  const ms = (side) => Math.round(median(pairs.map((pair) => pair[side].ms)));
  const peakKb = Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${worker}/status`, 'utf8'))[1]);
  return {
    '200 at once, a story, × at 20': row(
      median(pairs.map(({ few, many }) => many.ms / few.ms)),
      1,
      `${ms('many')} ms against ${ms('few')}`,
      pairs.every(({ many }) => many.isWhole),
    ),
    "The worker's peak, MB": row(peakKb / 1024, 600, 'over all the pairs, whose stories go on waiting'),
  };
}

export async function manyWaiting(machine) {
  const small = await createRepository(machine, ['s0'], 10);
  await timeBuild(machine, small, ['s0']);
  const ids = storyIds(1000);
  const large = await createRepository(machine, ['first', ...ids], 10);
  await timeBuild(machine, large, ['first']);
  succeeded(await machine.terminal(['ship', 'first', '--yes'], { cwd: large }).exited);
  const { finished } = await timeBuild(machine, large, ids);
  if (finished !== ids.length) throw new Error(`Only ${finished} stories reached their gates.`);
  await addShippedStories(machine, large, 'first', storyIds(10_000, 'old'));

  const rows = {};
  for (const command of ['status', 'inbox', 'status --json', 'inbox --json']) {
    const { ratio, ms, firstMs } = await compared(runner(machine, large, command), runner(machine, small, command));
    rows[`${command}, × one story`] = row(ratio, 2, `${Math.round(ms)} ms; the first time ${Math.round(firstMs)}`);
  }

  const { address } = (await machine.run(['up', '--json'])).json;
  const { worker, server } = engineProcesses(machine);
  const before = await eventsIn(address);
  const cpuMs = () => [worker, keeperOf(worker), server].map(cpuMsOf);
  // V8 collects the garbage of the builds once, about half a minute after they end.
  await sleep(IDLE_MS);
  const start = cpuMs();
  await sleep(IDLE_MS);
  const shares = cpuMs().map((ms, index) => (100 * (ms - start[index])) / IDLE_MS);
  const [ofWorker, ofKeeper, ofServer] = shares.map((share) => share.toFixed(2));
  return {
    ...rows,
    '1,000 at gates, new events': row((await eventsIn(address)) - before, 0, `beyond ${before}`),
    '1,000 at gates, % of a core': row(
      shares.reduce((sum, share) => sum + share),
      1,
      `worker ${ofWorker}, keeper ${ofKeeper}, server ${ofServer}`,
    ),
  };
}

async function eventsIn(address) {
  const connection = await Connection.connect({ address });
  const { workflow } = new Client({ connection });
  let events = 0;
  for await (const { workflowId } of workflow.list())
    events += (await workflow.getHandle(workflowId).describe()).historyLength;
  await connection.close();
  return events;
}

function cpuMsOf(pid) {
  const fields = readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (1000 * (Number(fields[11]) + Number(fields[12]))) / Number(execFileSync('getconf', ['CLK_TCK']));
}
