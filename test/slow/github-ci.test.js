import { expect, test } from 'vitest';
import { BRANCH, onGitHub, PR } from '../support/github.js';
import { fix, MERGE, RIGHT, useMachine } from '../support/project.js';

const machine = useMachine();
const RERUN = 'actions/re-run-workflow-failed-jobs';
const PAGING = { notify: { command: 'echo "$HANDRAIL_STATUS" >> "$SCRIPTS/pages"' } };

/** A story whose pull request is open, with CI still running. */
async function inCi(options, plan) {
  const context = await onGitHub(machine, { builder: [RIGHT], ...options });
  context.github.ci({ results: ['pending'], ...plan });
  await context.project.run(['build', '1', '--detach']);
  await context.becomes({ status: 'pr-open', reason: expect.stringMatching(/^Waiting for CI/) });
  return context;
}

test('fail, pending, fail, pending, fail is two follow-ups and one page, and no review', async () => {
  const { project, github, becomes } = await inCi(
    { config: { ...PAGING, agents: { reviewer: 'scripted' } }, reviewer: [MERGE] },
    { canRerun: false },
  );
  for (const cycles of [0, 1, 2]) {
    await becomes({ status: 'pr-open', cycles });
    github.check({ ref: PR, conclusion: 'failure', log: `failure ${cycles}` });
  }
  await becomes({
    status: 'capped',
    cycles: 2,
    reason: 'The CI check "test" failed. The cap of 2 follow-ups is spent.',
  });
  const { gate } = await project.status('1');
  for (const conclusion of [null, 'failure']) {
    github.check({ ref: PR, conclusion });
    await project.run(['sync']);
  }
  expect(await project.status('1')).toMatchObject({ gate });
  expect(project.prompt('builder', 3, '1')).toContain('failure 1');
  expect([project.runs('builder', '1').length, project.runs('reviewer', '1').length]).toEqual([3, 0]);
  expect(project.noted('pages')).toEqual(['capped']);

  github.check({ ref: PR, conclusion: 'success' });
  await becomes({ status: 'merge-ready', cycles: 2 });
  expect(project.runs('reviewer', '1')).toHaveLength(1);
});

test('a failure goes back once for each commit, and approve cannot pass it', async () => {
  const { project, github, count } = await onGitHub(machine, { builder: [RIGHT, 'true'] });
  github.ci({ results: ['failure'] });
  expect(await project.build('1')).toMatchObject({ exitCode: 4, json: { status: 'capped', cycles: 1 } });
  expect(await project.decide('approve', '1')).toMatchObject({ exitCode: 4 });
  expect(await project.status('1')).toMatchObject({ status: 'capped', cycles: 0 });
  expect([project.runs('builder', '1').length, count(RERUN)]).toEqual([3, 1]);
});

test("while GitHub still shows the old head's green checks, the story waits for the new head's", async () => {
  const { project, github, pull, becomes } = await onGitHub(machine, { builder: [RIGHT] });
  const { head: old } = (await project.build('1')).json;
  github.lag({ on: true });
  github.ci({ results: ['pending'] });
  await project.decide('reject', '1', '--note', 'Again', '--detach');
  await becomes({ status: 'pr-open', reason: 'Waiting for CI.' });
  expect([pull().pull.head, github.world.tipOf(BRANCH) === old]).toEqual([old, false]);

  github.lag({ on: false });
  await becomes({ status: 'pr-open', reason: 'Waiting for CI: test.' });
  github.check({ ref: PR, conclusion: 'success' });
  await becomes({ status: 'merge-ready', head: github.world.tipOf(BRANCH) });
});

test('a head with no checks gets a bounded wait and a distinct result, which only a person can waive', async () => {
  const { project, github } = await onGitHub(machine, {
    config: { github: { ci_start_timeout: '300ms' } },
    builder: [RIGHT],
  });
  github.ci({ results: [] });
  expect(await project.build('1')).toMatchObject({
    exitCode: 4,
    json: {
      status: 'waiting',
      cycles: 0,
      gate: { kind: 'stuck' },
      reason: expect.stringMatching(/^No CI reported on/),
    },
  });
  expect((await project.decide('ship', '1')).exitCode).toBe(4);
  await project.decide('approve', '1');
  expect(await project.status('1')).toMatchObject({ status: 'merge-ready', notes: ['No CI ran on this commit.'] });
  expect((await project.decide('ship', '1')).exitCode).toBe(0);

  project.configure({ publish: 'github', github: { ci: false } });
  await project.story({ builder: ['echo b > b.txt'] });
  expect((await project.build()).json).toMatchObject({ status: 'merge-ready', notes: ['No CI ran on this commit.'] });
});

test.each(['action_required', 'cancelled'])(
  'a check that ends as %s asks a person and spends no cycle',
  async (conclusion) => {
    const { project, github, count, becomes } = await onGitHub(machine, { builder: [RIGHT] });
    github.rules({ ruleset: ['test'] });
    github.ci({ results: [conclusion] });
    expect(await project.build('1')).toMatchObject({
      exitCode: 4,
      json: { status: 'waiting', cycles: 0, reason: expect.stringContaining(`"test" ended as ${conclusion}`) },
    });
    expect((await project.decide('approve', '1')).exitCode).toBe(4);
    github.check({ ref: PR, conclusion: 'success' });
    await becomes({ status: 'merge-ready', cycles: 0 });
    expect([project.runs('builder', '1').length, count(RERUN)]).toEqual([1, 0]);
  },
);

test('green check runs and a red commit status are red, even beyond the first hundred checks', async () => {
  const { project, github, becomes } = await inCi();
  for (let n = 0; n < 130; n++) github.check({ ref: PR, name: `shard ${n}`, conclusion: 'success' });
  await project.run(['sync']);
  github.status({ ref: PR, context: 'lint', state: 'failure', description: '3 problems' });
  await becomes({ status: 'pr-open', cycles: 1 });
  expect(project.prompt('builder', 2, '1')).toMatch(/lint \(failure\)\s+3 problems/);
});

test('a check that fails and passes on its rerun is green, and is rerun once though the reply is lost', async () => {
  const { project, github, count } = await onGitHub(machine, { builder: [RIGHT] });
  github.ci({ results: ['failure', 'success'] });
  github.fault({ match: RERUN, lose: true });
  expect((await project.build('1')).json).toMatchObject({
    status: 'merge-ready',
    cycles: 0,
    notes: ['CI is flaky: test failed, and passed on a rerun.'],
  });
  expect(count(RERUN)).toBe(1);
});

test('required checks come from protection and from every page of rulesets, and no other holds a story up', async () => {
  const ruleset = Array.from({ length: 101 }, (_, n) => `rule ${n}`);
  const { project, github, becomes } = await inCi({
    rules: { protection: ['test'], ruleset },
    config: { github: { ci_timeout: '1h' } },
  });
  for (const name of ruleset.slice(0, -1)) github.check({ ref: PR, name, conclusion: 'success', app: 'other' });
  github.check({ ref: PR, name: 'coverage', conclusion: 'failure', app: 'other' });
  await becomes({ reason: 'Waiting for CI: rule 100 (not started), test.' });
  github.check({ ref: PR, conclusion: 'success' });
  github.status({ ref: PR, context: 'rule 100', state: 'success' });
  await becomes({ status: 'merge-ready', notes: ['CI checks that are not required have failed: coverage'] });
  expect(project.runs('builder', '1')).toHaveLength(1);
});

test('a required check that never ends is put to a person, on a plan that has no rulesets', async () => {
  const { project, github } = await onGitHub(machine, {
    config: { github: { ci_timeout: '300ms' } },
    builder: [RIGHT],
  });
  github.rules({ protection: ['test', 'deploy'], rulesets: false });
  expect((await project.build('1')).json).toMatchObject({
    status: 'waiting',
    reason: expect.stringMatching(/^CI has not finished on .*"deploy"/),
  });
});

test('a check that fails on the base too goes to a person as such, and retry brings in the mended base', async () => {
  const { project, github } = await onGitHub(machine, { builder: [RIGHT] });
  github.check({ ref: 'main', conclusion: 'failure' });
  github.ci({ results: ['failure', 'failure', 'success'] });
  expect(await project.build('1')).toMatchObject({
    exitCode: 4,
    json: {
      cycles: 0,
      gate: { kind: 'stuck' },
      reason: 'The CI check "test" failed, and it fails on the base, main, too.',
    },
  });
  const mended = github.push({ branch: 'main', files: { 'mend.txt': '' } });
  expect((await project.decide('retry', '1')).exitCode).toBe(0);
  expect(github.world.repository.isAncestor(mended, BRANCH)).toBe(true);
  expect(project.runs('builder', '1')).toHaveLength(1);
});

test('a check that turns red after the ship gate opened voids that gate', async () => {
  const { project, github, becomes } = await onGitHub(machine, { builder: [RIGHT] });
  const { head } = (await project.build('1')).json;
  github.check({ ref: PR, name: 'late', conclusion: 'failure', app: 'other', summary: 'Too slow' });
  await becomes({ status: 'merge-ready', cycles: 1, head: expect.not.stringContaining(head) });
  expect(project.prompt('builder', 2, '1')).toContain('Too slow');
});

test('a workflow that awaits approval, and a job that no runner took, go to a person', async () => {
  const { project, github, becomes } = await inCi({}, { canRerun: false });
  github.emptyRun({ ref: PR, conclusion: 'action_required' });
  github.check({ ref: PR, conclusion: 'success' });
  await becomes({ status: 'waiting', reason: expect.stringContaining('"Build" ended as action_required') });
  github.check({ ref: PR, conclusion: 'failure', began: false });
  await becomes({ status: 'waiting', cycles: 0, reason: expect.stringContaining('failed before its first step') });
  expect(project.runs('builder', '1')).toHaveLength(1);
});

test('a waiver covers the result that was shown, and neither another check nor a later failure', async () => {
  const { project, github, becomes } = await inCi();
  github.check({ ref: PR, name: 'deploy', conclusion: 'cancelled', app: 'other' });
  await becomes({ status: 'waiting' });
  await project.decide('approve', '1', '--detach');
  await becomes({ status: 'pr-open', reason: 'Waiting for CI: test.' });
  github.check({ ref: PR, conclusion: 'success' });
  await becomes({ status: 'merge-ready', notes: ["A person went on without CI's deploy."] });
  github.check({ ref: PR, name: 'deploy', conclusion: 'failure', app: 'other', summary: 'It broke' });
  await becomes({ cycles: 1 });
  expect((await project.run(['logs', '1'])).stdout).toMatch(/round 1: CI\n[\s\S]*It broke/);
});

test('overruling the reviewer does not make work merge-ready whose CI has turned red meanwhile', async () => {
  const config = { agents: { reviewer: 'scripted' }, review: { max_cycles: 0 } };
  const { project, github } = await onGitHub(machine, { config, builder: [RIGHT], reviewer: [fix('No')] });
  expect((await project.build('1')).json.status).toBe('capped');
  github.check({ ref: PR, name: 'late', conclusion: 'failure', app: 'other' });
  await project.run(['sync']);
  expect(await project.decide('approve', '1')).toMatchObject({
    exitCode: 4,
    screen: expect.stringMatching(/On GitHub\s+http/),
  });
  expect(await project.status('1')).toMatchObject({
    status: 'capped',
    reason: expect.stringContaining('"late" failed'),
  });
});

test('a required check that has not started is named so, and sync sees that it is no longer required', async () => {
  const { project, github, becomes } = await onGitHub(machine, {
    builder: [RIGHT],
    rules: { ruleset: ['test', 'gone'] },
  });
  await project.run(['build', '1', '--detach']);
  await becomes({ reason: 'Waiting for CI: gone (not started).' });
  github.rules({ ruleset: ['test'] });
  await project.run(['sync']);
  await becomes({ status: 'merge-ready' });
});
