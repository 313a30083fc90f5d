// What only a recent git has. With an older one, the same stories take its usual ways.
import { existsSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, RIGHT, useMachine } from '../support/project.js';

const machine = useMachine();
rmSync(join(machine.bin, 'git'));
symlinkSync(process.env.HANDRAIL_TEST_NEW_GIT, join(machine.bin, 'git'));

test('hooks in the config run in the sandbox, and never outside it', async () => {
  const project = await createProject(machine);
  await project.story({ builder: [RIGHT] });
  const escaped = join(machine.folder('outside'), 'escaped');
  const hooks = {
    'pre-commit': `echo ran >> "$SCRIPTS/hooks"; touch '${escaped}' || :`,
    'commit-msg': 'grep -q "^feat: "',
    'post-checkout': `touch '${escaped}'; :`,
    'reference-transaction': `touch '${escaped}'; :`,
  };
  for (const [event, command] of Object.entries(hooks)) {
    await project.git('config', `hook.my-${event}.command`, command);
    await project.git('config', `hook.my-${event}.event`, event);
  }
  expect((await project.build()).json).toMatchObject({ status: 'merge-ready', cycles: 0 });
  await project.decide('ship', 'task');
  expect([project.noted('hooks'), existsSync(escaped)]).toEqual([['ran'], false]);
  expect(await project.git('log', '-1', '--format=%s', 'main')).toBe('feat: write the answer');
});

test('with refs in a reftable and no reflogs, a branch that is moved under an agent is followed', async () => {
  machine.env.GIT_DEFAULT_REF_FORMAT = 'reftable';
  const project = await createProject(machine);
  await project.git('config', 'core.logAllRefUpdates', 'false');
  await project.story({ builder: [`${RIGHT}; hold go`] });
  await project.run(['build', 'task', '--detach']);
  await expect.poll(() => project.runs('builder')).toHaveLength(1);
  await project.commit({ 'newer.txt': 'newer' });
  await project.git('update-ref', 'refs/heads/story/task', 'main');
  project.release('go');
  await project.build();
  expect(await project.git('diff', '--name-only', 'main', 'story/task')).toBe('answer.txt');
  expect((await project.decide('ship', 'task')).exitCode).toBe(0);
});
