import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import * as fc from 'fast-check';
import { engineProcesses } from '../support/engine.js';
import { Machine } from '../support/machine.js';
import { until } from '../support/until.js';
import { GitHubWorkload } from './github-workload.js';
import { LocalWorkload } from './local-workload.js';
import { PipelinesWorkload } from './pipelines-workload.js';

const WORKLOADS = { local: LocalWorkload, github: GitHubWorkload, pipelines: PipelinesWorkload };

const TARGETS = [['worker'], ['server'], ['worker', 'server']];
const STORIES_AT_ONCE = 3;

/** Kills the worker, the server or both under running stories, each time a seeded moment after some step begins. */
export async function runChaos({ kills: count, seed, workload: name = 'local', onKill = () => {} }) {
  const machine = new Machine();
  const workload = new WORKLOADS[name](machine);
  const { steps, longestDelayMs, longestRecoveryMs } = workload;
  const moments = await fc.sample(
    fc.noBias(fc.record({ target: fc.constantFrom(...TARGETS), delayMs: fc.nat(longestDelayMs) })),
    {
      seed,
      numRuns: count,
    },
  );
  const kills = [];
  let isOver = false;
  try {
    await workload.prepare(seed);
    await machine.run(['up']);
    const working = Array.from({ length: STORIES_AT_ONCE }, () => workload.keepWorking(() => !isOver));
    for (const [index, moment] of moments.entries()) {
      kills.push(await killOnce(machine, { ...moment, step: steps[(seed + index) % steps.length] }));
      onKill(kills.at(-1));
    }
    isOver = true;
    await Promise.all(working);
    return { kills, steps: [...new Set(steps)], longestRecoveryMs, ...(await workload.audit()) };
  } catch (error) {
    const { stdout } = await workload.run('status');
    console.error(error, `\n${stdout}\n${readLog(machine, 'worker.log').split('\n').slice(-60).join('\n')}`);
    throw error;
  } finally {
    isOver = true;
    await machine.dispose();
    workload.dispose();
  }
}

async function killOnce(machine, { target, delayMs, step }) {
  const log = () => stepsInLog(machine);
  const seen = log().length;
  await until(`a ${step} step`, () =>
    log()
      .slice(seen)
      .some((line) => line.step === step && line.begins),
  );
  // The shortest steps are over in a millisecond or two.
  if (!['decide', 'forge', 'stories', 'startWave'].includes(step)) await sleep(delayMs);

  // Frozen first, so that the log says exactly what the kill cuts short.
  const before = engineProcesses(machine);
  const killedAt = Date.now();
  process.kill(before.worker, 'SIGSTOP');
  const inside = [...new Map(log().map((line) => [line.lane, line])).values()].filter(({ begins }) => begins);
  for (const part of target) process.kill(before[part], 'SIGKILL');
  if (!target.includes('worker')) process.kill(before.worker, 'SIGCONT');

  await until('the engine', async () => {
    const now = engineProcesses(machine);
    // A worker that loses its server makes way for a new one.
    return (
      now.worker &&
      now.server &&
      [...target, 'worker'].every((part) => now[part] !== before[part]) &&
      isServerUp(machine)
    );
  });
  const backAt = Date.now();
  // An agent that waits to be cancelled shows no next step, and a draft goes on under another name.
  const cutShort = inside.filter(({ story, step }) => step !== 'draft' && !story.startsWith('cancel'));
  const resumedAt = ({ story }) => {
    const lines = log().filter((line) => line.story === story && line.at >= killedAt);
    return lines.find((line) => line.begins)?.at ?? (hasEnded(machine, story) ? backAt : undefined);
  };
  // Kept as they are first seen, since the log of a later worker would hide them.
  const times = cutShort.map(() => undefined);
  await until('the stories', () => {
    for (const [index, line] of cutShort.entries()) times[index] ??= resumedAt(line);
    return times.every(Boolean);
  });
  const delays = times.map((time) => Math.max(0, time - backAt));
  return { target: target.join(' and '), inside: inside.map(({ step }) => step), recoveryMs: Math.max(0, ...delays) };
}

const readLog = (machine, name) => {
  try {
    return readFileSync(join(machine.env.HANDRAIL_HOME, 'engine', name), 'utf8');
  } catch {
    return '';
  }
};
const isServerUp = (machine) => readLog(machine, 'server.log').includes('UI:');

function hasEnded({ env }, story) {
  const repositories = join(env.HANDRAIL_HOME, 'repositories');
  return (
    'ending' in
    JSON.parse(readFileSync(join(repositories, readdirSync(repositories)[0], `stories/${story}.json`), 'utf8'))
  );
}

function stepsInLog(machine) {
  const current = readLog(machine, 'worker.log');
  const log = current.includes(' serves handrail-') ? current : readLog(machine, 'worker.log.1') + current;
  // The log outlasts a worker, and only the latest one's steps count.
  const lines =
    log.slice(log.lastIndexOf(' serves handrail-')).match(/^.*"message":"Step (?:begins|ends)\.".*\}$/gm) ?? [];
  return lines
    .map((line) => JSON.parse(line))
    .map(({ time, story: lane, step, message }) => ({
      at: Date.parse(time),
      lane,
      story: lane.split('/')[0],
      step,
      begins: message === 'Step begins.',
    }));
}
