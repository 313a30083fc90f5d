import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { DefaultLogger, Runtime, Worker } from '@temporalio/worker';
import { describe, expect, onTestFinished, test } from 'vitest';
import { readDiskText } from '../stored/disk.js';
import { finish, restore } from '../stored/finish.js';
import { FixedMachine } from '../stored/fixed-machine.js';
import { clientOf } from '../stored/histories.js';
import { openRepository } from '../stored/open.js';
import { releases } from '../stored/releases.js';
import { takeSteps } from '../stored/steps.js';
import { freshMachine } from '../support/project.js';
import { projectRoot } from '../support/temporal.js';

Runtime.install({ logger: new DefaultLogger('ERROR') });

const historiesOf = (release) =>
  ['waiting', 'ended'].flatMap((state) =>
    Object.entries(release.texts(state)).map(([name, text]) => ({
      workflowId: `${state}/${name}`,
      history: JSON.parse(text),
    })),
  );

/** The names of those that this build's workflows do not follow. */
async function notReplayed(histories) {
  const failed = [];
  const options = { workflowBundle: { codePath: join(projectRoot, 'dist/workflows.js') } };
  for await (const { workflowId, error } of Worker.runReplayHistories(options, histories))
    if (error) failed.push(`${workflowId}: ${error.message}`);
  return failed;
}

async function restored(release) {
  const machine = new FixedMachine();
  const github = await restore(machine, release);
  onTestFinished(() => machine.dispose().finally(() => github.stop()));
  return machine;
}

test('every type of workflow has a recorded history', async () => {
  const types = releases()
    .flatMap(([, release]) => historiesOf(release))
    .map(({ history }) => history.events[0].workflowExecutionStartedEventAttributes.workflowType.name);
  expect(new Set(types)).toEqual(new Set(Object.keys(await import('../../workflows/index.ts'))));
});

describe.each(releases())('what %s stored', (_, release) => {
  test('is replayed, though a history with another step is not', async () => {
    const history = JSON.parse(
      release.texts('waiting')['story-building'].replace('{"name":"build"}', '{"name":"ship"}'),
    );
    expect(await notReplayed([...historiesOf(release), { workflowId: 'altered', history }])).toEqual([
      expect.stringMatching(/^altered: .*ondetermin/),
    ]);
  });

  test('is finished by the workflows that began it, with no run made twice', async () => {
    const machine = await restored(release);
    const client = await clientOf(machine);
    await finish(machine, release);
    // A workflow that could not go on would have been terminated, and replaced.
    for (const [name, { workflowId, runId }] of Object.entries(release.json('finish.json').workflows)) {
      const status = async () => (await client.workflow.getHandle(workflowId, runId).describe()).status.name;
      await expect.poll(status, { message: name }).toMatch(/COMPLETED|CONTINUED_AS_NEW/);
    }
  }, 240_000);

  test('is finished on a new database, as a move to another Temporal needs', async () => {
    const machine = await restored(release);
    for (const end of ['', '-wal', '-shm'])
      rmSync(join(machine.disk, `state/engine/temporal.db${end}`), { force: true });
    await finish(machine, release, ['stuck', 'building', 'plan']);
    const tools = machine.in('tools');
    await takeSteps(tools, [{ run: ['loops', 'apply', '--yes'] }]);
    expect(await tools.json('loops', 'list')).toContainEqual(
      expect.objectContaining({ name: 'yearly', state: 'active' }),
    );
  });

  test('in a ledger gives the same answers in a new clone', async () => {
    const machine = freshMachine();
    const { files } = readDiskText(release.folder);
    for (const [name, answers] of Object.entries(release.json('answers.json'))) {
      const ask = await openRepository(machine, name, release.texts('ledgers')[name], files);
      // A later version may say more.
      for (const [line, answer] of Object.entries(answers)) expect(await ask(line), line).toMatchObject(answer);
    }
  });
});
