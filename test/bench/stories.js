import { fileURLToPath } from 'node:url';
import { median, SAMPLES, succeeded, timed } from './measure.js';
import { createRepository, storyIds } from './repository.js';

const peerProgram = fileURLToPath(new URL('sandcastle.js', import.meta.url));

/** Builds Ready stories at once, from the command's start to its exit. */
export async function timeBuild(machine, cwd, ids) {
  succeeded(await machine.run(['story', 'ready', ...ids], { cwd }));
  const { ms, value } = await timed(() => machine.run(['build', ...ids, '--json'], { cwd }));
  return { ms, finished: [value.json].flat().filter(({ status }) => status === 'merge-ready').length };
}

async function timePeer(machine, cwd, ids) {
  // It writes global git config.
  const env = { HOME: machine.folder('peer-home') };
  const { ms, value } = await timed(() => machine.exec(process.execPath, [peerProgram, ...ids], { cwd, env }));
  return { ms, finished: Number(succeeded(value).stdout.split('\n').at(-1)) };
}

/** `count` stories at once, each time in a new repository of ten files. */
export function compareInNewRepositories(machine, count) {
  const ids = storyIds(count);
  return inPairs(
    async () => timeBuild(machine, await createRepository(machine, ids, 10), ids),
    async () => timePeer(machine, await createRepository(machine, ids, 10), ids),
  );
}

/** `count` stories at once in a repository in which those before them have shipped. */
export async function compareInUsedRepository(machine, count, files) {
  const batches = Array.from({ length: SAMPLES + 1 }, (_, batch) => storyIds(count, `b${batch}-`));
  const cwd = await createRepository(machine, batches.flat(), files);
  const peers = await createRepository(machine, batches.flat(), files);
  return inPairs(
    async (pair) => {
      const result = await timeBuild(machine, cwd, batches[pair]);
      for (const id of batches[pair]) succeeded(await machine.terminal(['ship', id, '--yes'], { cwd }).exited);
      return result;
    },
    (pair) => timePeer(machine, peers, batches[pair]),
  );
}

async function inPairs(ours, peer) {
  const pairs = [];
  // The first pair warms both sides, and is not counted.
  for (let pair = 0; pair <= SAMPLES; pair++) pairs.push({ ours: await ours(pair), peer: await peer(pair) });
  pairs.shift();
  const fewest = (side) => Math.min(...pairs.map((pair) => pair[side].finished));
  const ms = (side) => Math.round(median(pairs.map((pair) => pair[side].ms)));
  return {
    measured: median(pairs.map((pair) => pair.ours.ms / pair.peer.ms)),
    detail: `${ms('ours')} ms against ${ms('peer')}; fewest finished ${fewest('ours')} and ${fewest('peer')}`,
    fewest: fewest('ours'),
  };
}
