import { readFileSync, rmSync } from 'node:fs';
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
      name: `${state}/${name}`,
      history: JSON.parse(text),
    })),
  );

const startOf = (history) => history.events[0].workflowExecutionStartedEventAttributes;

/** The names of those that this build's workflows do not follow. */
async function notReplayed(histories) {
  const options = { workflowBundle: { codePath: join(projectRoot, 'dist/workflows.js') } };
  const named = histories.map(({ history }) => ({ history, workflowId: startOf(history).workflowId }));
  const results = await Array.fromAsync(Worker.runReplayHistories(options, named));
  expect(results).toHaveLength(histories.length);
  return results.flatMap(({ error }, index) => (error ? `${histories[index].name}: ${error.message}` : []));
}

async function restored(release) {
  const machine = new FixedMachine();
  const github = await restore(machine, release);
  onTestFinished(() => machine.dispose().finally(() => github.stop()));
  return machine;
}

test('every type of workflow has a recorded history', async () => {
  // They can be loaded only inside a workflow.
  const index = readFileSync(join(projectRoot, 'workflows/index.ts'), 'utf8');
  const exported = index.match(/(?<=[{,] )\w+/g);
  const types = releases()
    .flatMap(([, release]) => historiesOf(release))
    .map(({ history }) => startOf(history).workflowType.name);
  expect(new Set(types)).toEqual(new Set(exported));
});

describe.each(releases())('what %s stored', (_, release) => {
  test('is replayed, though a history with another step is not', async () => {
    const history = JSON.parse(
      release.texts('waiting')['story-building'].replace('{"name":"build"}', '{"name":"ship"}'),
    );
    expect(await notReplayed([...historiesOf(release), { name: 'altered', history }])).toEqual([
      expect.stringMatching(/^altered: .*ondetermin/),
    ]);
  });

  test('is finished by the workflows that began it, with no run made twice', async () => {
    const machine = await restored(release);
    const client = await clientOf(machine);
    await finish(machine, release);
    // A workflow that could not go on would have been terminated, and replaced.
    // A home's entry in its team is terminated when it leaves.
    const { teamMember: _, ...workflows } = release.json('finish.json').workflows;
    for (const [name, { workflowId, runId }] of Object.entries(workflows)) {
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
