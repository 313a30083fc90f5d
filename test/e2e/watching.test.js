import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, fix, MERGE, RIGHT, useMachine, WRONG } from '../support/project.js';

const machine = useMachine();

test('on a terminal, build shows a live line for each story, and Ctrl-C only stops following', async () => {
  const project = await createProject(machine);
  for (const id of ['one', 'two']) await project.story({ id, builder: [`echo "Reading ${id}.js"; hold go; ${RIGHT}`] });
  const terminal = project.terminal(['build', 'one', 'two']);
  await expect.poll(terminal.screen).toMatch(/one +building +\d+s +Reading one\.js/);
  await expect.poll(terminal.screen).toMatch(/two +building +\d+s +Reading two\.js/);
  terminal.type('\x03');
  expect((await terminal.exited).exitCode).toBe(130);

  project.release('go');
  expect((await project.run(['build', 'one', 'two'])).exitCode).toBe(0);
  expect(project.runs('builder', 'one')).toHaveLength(1);
});

test('colour is only for a terminal, and NO_COLOR turns it off', async () => {
  const project = await createProject(machine);
  await project.story({ builder: [RIGHT] });
  const { stdout, stderr } = await project.run(['build', 'task']);
  expect(stdout + stderr).not.toContain('\x1b');
  expect((await project.terminal(['status']).exited).raw).toContain('\x1b[32mmerge-ready');
  expect((await project.terminal(['status'], { env: { NO_COLOR: '1' } }).exited).raw).not.toContain('\x1b');
});

test('logs -f prints output as it comes, and ends when the story rests', async () => {
  const project = await createProject(machine);
  await project.story({ builder: [`echo early; hold go; echo late; ${RIGHT}`] });
  await project.run(['build', 'task', '--detach']);
  const terminal = project.terminal(['logs', 'task', '-f']);
  await expect.poll(terminal.screen).toContain('early');
  project.release('go');
  const { exitCode, screen } = await terminal.exited;
  expect(exitCode).toBe(0);
  expect(screen).toBe(
    '── round 1: builder scripted\nearly\nlate\n[exit 0]\n── round 1: check test\nright 1\n[exit 0]\n',
  );
  expect((await project.run(['logs', 'task', '--json'])).json[0].lines).toEqual(['early', 'late', '[exit 0]']);
});

test('status and inbox answer from a subfolder, from the worktree, and with the engine stopped', async () => {
  const project = await createProject(machine, { files: { 'src/a.txt': '' } });
  await project.story({ builder: [WRONG] });
  const { json } = await project.build();
  await project.run(['down']);
  for (const cwd of [join(project.path, 'src'), json.worktree]) {
    expect((await project.run(['status', '--json'], { cwd })).json).toEqual([json]);
    expect((await project.run(['inbox'], { cwd })).stdout).toMatch(
      /task: capped.*check "test" failed.*handrail retry task/s,
    );
  }
  expect((await project.run(['down', '--json'])).json.stopped).toBe(false);
});

test("the workflow's history tells the story, and holds no prompt or log", async () => {
  const project = await createProject(machine, { config: { agents: { reviewer: 'scripted' } } });
  await project.story({ builder: [WRONG, RIGHT], reviewer: [fix('Say please.'), MERGE] });
  await project.build();
  await project.decide('ship', 'task');
  const workflowId = await project.workflowId();
  expect(workflowId).toMatch(/^a-project-\w+-\w{8}\/task$/);
  await machine.temporal('workflow', 'result', '-w', workflowId);

  const history = await machine.temporal('workflow', 'show', '-w', workflowId, '-o', 'json');
  const summaries = JSON.parse(history).events.flatMap(({ userMetadata }) =>
    userMetadata?.summary ? [JSON.parse(Buffer.from(userMetadata.summary.data, 'base64'))] : [],
  );
  const round = ['Commit to story/task', 'Check HEAD in a clean worktree'];
  // A step that lasts shows twice: as a local activity, and as the one that watches it.
  const steps = summaries.filter((summary, index) => summary !== summaries[index - 1]);
  expect(steps.map((summary) => summary.replace(/\b[0-9a-f]{8}\b/, 'HEAD'))).toEqual([
    'Write the answer',
    'Hand off the story',
    'scripted builds the story',
    ...round,
    'Follow-up 1 of 2: the check "test" failed',
    'Follow-up 1 of 2: the check "test" failed → scripted',
    ...round,
    'Review HEAD',
    'Follow-up 2 of 2: the reviewer asks for a fix (P1 answer.txt:1: Say please.)',
    'Follow-up 2 of 2: the reviewer asks for a fix (P1 answer.txt:1: Say please.) → scripted',
    ...round,
    'Review HEAD',
    'Ask a person at the ship gate',
    "Verify a person's decision",
    'Squash HEAD onto main',
    'Keep the work, free the worktrees and write the ledger',
  ]);
  const payloads = [...history.matchAll(/"data": *"([^"]+)"/g)].map(([, data]) => atob(data)).join();
  expect(payloads).not.toMatch(/the answer is wrong|Acceptance criteria|SCRIPTS/);
});
