import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { execaSync } from 'execa';
import { expect } from 'vitest';
import { engineProcesses, keeperOf } from './engine.js';
import { onGitHub } from './github.js';
import { isRunning } from './machine.js';
import { freshMachine } from './project.js';

/**
 * A team on the Temporal server of `cluster`. Ann has the project, and takes no stories.
 * Each of `builders` is a machine with no clone.
 */
export async function teamOn(cluster, builders, options) {
  const { address } = (await cluster.run(['up', '--json'])).json;
  const newHome = () => {
    const machine = freshMachine();
    machine.env.TEMPORAL_ADDRESS = address;
    return machine;
  };
  const homes = Object.fromEntries(builders.map((name) => [name, newHome()]));
  const setting = await onGitHub(newHome(), options);
  const { project } = setting;
  const { key } = (await project.run(['team', 'join', '--new', '--name', 'ann', '--no-stories', '--json'])).json;

  await Promise.all(
    Object.entries(homes).map(async ([name, machine]) => {
      const identity = { NAME: name, EMAIL: `${name}@example.invalid` };
      for (const [field, value] of Object.entries(identity))
        for (const role of ['AUTHOR', 'COMMITTER']) machine.env[`GIT_${role}_${field}`] = value;
      const joined = await machine.run(['team', 'join', '--name', name, '--env', 'SCRIPTS'], {
        env: project.env,
        input: key,
      });
      expect(joined).toMatchObject({ exitCode: 0 });
    }),
  );
  return { ...setting, homes, key, newHome };
}

/** Ends a home's worker and its runs, as the loss of its machine would. */
export function killForGood(machine) {
  const { worker } = engineProcesses(machine);
  const keeper = keeperOf(worker);
  rmSync(join(machine.env.HANDRAIL_HOME, 'engine', 'worker.json'));
  const runs = execaSync('ps', ['-o', 'pid=', '--ppid', `${keeper}`], { reject: false }).stdout.match(/\d+/g) ?? [];
  for (const pid of [worker, keeper, ...runs.map(Number)]) if (isRunning(pid)) process.kill(pid, 'SIGKILL');
}
