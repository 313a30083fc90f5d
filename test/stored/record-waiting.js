import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import pidtree from 'pidtree';
import { isRunning, writeFiles } from '../support/machine.js';
import { until } from '../support/until.js';
import { saveDisk } from './disk.js';
import { FixedMachine } from './fixed-machine.js';
import { clientOf, historyText } from './histories.js';
import { installStandIns } from './repositories.js';
import { SCENES } from './scenes.js';
import { memoryOf, startGitHub } from './stored-github.js';

/** Plays the scenes, stops the machine as a reboot would, and saves all that it holds. */
export async function recordWaiting(folder) {
  const machine = new FixedMachine();
  const github = await startGitHub(machine);
  const commands = [];
  const stop = async () => {
    // A command that follows work would start the engine again.
    for (const command of commands.splice(0)) await killTree(command.pid);
    await machine.in('.').json('down');
    for (const keeper of liveKeepers(machine)) await killTree(keeper);
  };
  try {
    installStandIns(machine);
    const client = await clientOf(machine);
    const work = {};
    for (const [repository, scene] of Object.entries(SCENES)) {
      console.error(`Working in ${repository}`);
      const left = await scene(machine, github, (command) => commands.push(command));
      for (const [name, steps] of Object.entries(left)) work[name] = { repository, steps };
    }
    const workflows = await saveHistories(client, folder);
    await stop();

    for (const name of Object.keys(SCENES)) {
      const repository = machine.in(name);
      writeFiles(folder, { [`ledgers/${name}.fast-import`]: `${await repository.git('fast-export', '--all')}\n` });
    }
    saveDisk(machine.disk, folder);
    writeFiles(folder, {
      'github.json': `${JSON.stringify(memoryOf(github), null, 1)}\n`,
      'finish.json': `${JSON.stringify({ recordedAt: new Date(), workflows, work }, null, 1)}\n`,
    });
  } finally {
    await stop();
    await machine.dispose();
    github.stop();
  }
}

/** Returns the workflows that wait, by name. */
async function saveHistories(client, folder) {
  const waiting = {};
  for await (const { type, workflowId, runId } of client.workflow.list()) {
    const handle = client.workflow.getHandle(workflowId, runId);
    await until(`${workflowId} to rest`, async () => !(await handle.describe()).raw.pendingWorkflowTask, 50);
    const isWaiting = (await handle.describe()).status.name === 'RUNNING';
    const [, first, second] = workflowId.split('/');
    const name = { story: `story-${first}`, loop: `loop-${second?.replace(/-\d.*/, '')}`, repair: first }[type] ?? type;
    if (isWaiting) waiting[name] = { workflowId, runId };
    writeFiles(folder, {
      [`${isWaiting ? 'waiting' : 'ended'}/${name}.json`]: historyText(await handle.fetchHistory()),
    });
  }
  return waiting;
}

function liveKeepers({ disk }) {
  const keepers = readdirSync(disk, { recursive: true })
    .filter((path) => path.endsWith('/process.json'))
    .map((path) => JSON.parse(readFileSync(join(disk, path), 'utf8')).keeper.pid);
  return [...new Set(keepers)].filter(isRunning);
}

/** The parent goes first, so that it records no exit of its children. */
async function killTree(root) {
  if (!isRunning(root)) return;
  const tree = [root, ...(await pidtree(root))];
  for (const pid of tree) {
    try {
      process.kill(pid, 'SIGKILL');
    } catch (error) {
      if (error.code !== 'ESRCH') throw error;
    }
  }
  await until('the processes to end', () => !tree.some(isRunning));
}
