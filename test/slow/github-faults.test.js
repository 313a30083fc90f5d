import { createHmac } from 'node:crypto';
import { once } from 'node:events';
import getPort from 'get-port';
import { expect, onTestFinished, test } from 'vitest';
import { runChaos } from '../chaos/chaos.js';
import { BRANCH, onGitHub, PR } from '../support/github.js';
import { freshMachine, RIGHT, useMachine } from '../support/project.js';

const machine = useMachine();
const WRITES = ['pulls/create', 'issues/create-comment', 'pulls/merge'];

test.each([
  ['is lost', { lose: true }],
  ['is a 502 though the write landed', { status: 502, after: true }],
  ['is a 500 and nothing landed', { status: 500 }],
])('when the reply to each write %s, there is one pull request, one comment and one merge', async (_, fault) => {
  const { project, github, pull, count, onRemote } = await onGitHub(machine, { builder: [`hold go; ${RIGHT}`] });
  for (const match of WRITES) github.fault({ match, ...fault });
  await project.run(['build', '1', '--detach']);
  github.fault({ match: 'git/push$', ...fault });
  project.release('go');
  expect((await project.build('1')).json).toMatchObject({ status: 'merge-ready', cycles: 0, pr: { number: PR } });
  expect((await project.decide('ship', '1')).exitCode).toBe(0);

  expect([github.world.pulls().length, github.world.comments.length, pull().pull.merges]).toEqual([1, 1, 1]);
  expect(WRITES.map(count)).toEqual(WRITES.map(() => (fault.status === 500 ? 2 : 1)));
  expect([project.runs('builder', '1').length, onRemote('rev-list', '--count', 'main')]).toEqual([1, '2']);
});

test('a look-up that fails is not taken for "none"', async () => {
  const { project, github, count } = await onGitHub(machine, { builder: [`hold go; ${RIGHT}`] });
  await project.run(['build', '1', '--detach']);
  github.fault({
    match: 'pulls/create',
    lose: true,
    before: () => github.fault({ match: 'pulls/list', status: 503, times: 3 }),
  });
  project.release('go');
  expect((await project.build('1')).json.status).toBe('merge-ready');
  expect(count('pulls/create')).toBe(1);
});

test.each([
  ['403', { match: 'pulls/create', limit: 'primary' }],
  ['429', { match: 'pulls/create', limit: 'secondary', status: 429 }],
  ["GraphQL's 200", { match: 'Snapshot', limit: 'primary' }],
])('%s with a reset time is one shared wait that spends no cycle, and status still answers', async (_, fault) => {
  const { project, github, becomes } = await onGitHub(machine, { builder: [`hold first; ${RIGHT}`] });
  await project.story({ builder: ['hold second; echo b > b.txt'] });
  await project.run(['build', '1', 'task', '--detach']);
  await expect.poll(() => github.world.comments).toHaveLength(1);
  github.fault({ ...fault, seconds: 4 });
  const waiting = {
    status: 'waiting',
    cycles: 0,
    reason: expect.stringContaining("GitHub's rate limit is reached. It goes on by itself"),
  };
  project.release('first');
  await becomes(waiting);
  project.release('second');
  expect(await project.run(['doctor'])).toMatchObject({ exitCode: 5, stdout: expect.stringContaining('rate limit') });

  expect((await project.run(['build', '1', 'task', '--json'])).json).toMatchObject(
    Array(2).fill({ status: 'merge-ready', cycles: 0 }),
  );
  const { at } = github.requests.find((request) => request.fault);
  // Those that were already on their way are not counted.
  const during = github.requests.filter(
    (request) => !request.name.startsWith('git/') && request.at > at + 500 && request.at < at + 3900,
  );
  expect(during).toEqual([]);
});

test('a cancel during an outage ends at once, and GitHub is tidied when it is back, even by a new worker', async () => {
  const own = freshMachine();
  const { project, github, pull, onRemote } = await onGitHub(own, { builder: [RIGHT] });
  await project.build('1');
  github.chooseFault = () => ({ status: 503 });
  expect((await project.run(['cancel', '1', '--json'])).json.status).toBe('cancelled');
  await own.run(['down']);
  github.chooseFault = () => undefined;
  await own.run(['up']);
  await expect
    .poll(() => onRemote('for-each-ref', '--format=%(refname)').split('\n'))
    .toEqual(['refs/heads/main', `refs/heads/${BRANCH}`]);
  expect([pull().state, github.world.comments[0].body]).toEqual(['closed', expect.stringContaining('| cancelled |')]);
});

test('a token that has expired is named in the status, and sync brings the new one', async () => {
  const { project, github, becomes } = await onGitHub(machine, { builder: [RIGHT] });
  await project.build('1');
  github.users.maintainer.token = 'a-renewed-token';
  await becomes({ status: 'merge-ready', notes: [expect.stringMatching(/does not accept the token.*handrail sync/)] });
  project.env.GITHUB_TOKEN = 'a-renewed-token';
  github.merge({ number: PR });
  expect((await project.run(['sync', '--json'])).json.stories).toMatchObject([{ status: 'shipped', notes: [] }]);
});

test('the watcher polls all pull requests in one request, signals only on a change, and stops with the last', async () => {
  const { project, github, count } = await onGitHub(machine, { builder: [RIGHT] });
  await project.story({ builder: ['echo b > b.txt'] });
  await project.run(['build', '1', 'task']);
  await project.run(['sync']);
  const workflowId = await project.workflowId();
  const events = async () =>
    JSON.parse(await machine.temporal('workflow', 'show', '-w', workflowId, '-o', 'json')).events.length;
  const polls = async (more, poller = count) => {
    const from = poller('graphql/Glances');
    await expect.poll(() => poller('graphql/Glances')).toBeGreaterThan(from + more);
  };
  await polls(2);
  const [history, from] = [await events(), github.requests.length];
  await polls(5);
  expect(await events()).toBe(history);
  expect(new Set(github.requests.slice(from).map(({ name }) => name))).toEqual(new Set(['graphql/Glances']));

  for (const story of ['1', 'task']) await project.run(['cancel', story]);
  const last = github.requests.length;
  // Another repository's watcher shows that time has passed.
  const other = await onGitHub(machine, { builder: [RIGHT] });
  await other.project.build('1');
  await polls(3, other.count);
  expect(github.requests.slice(last)).toEqual([]);
});

test('a signed webhook makes the worker look now; a forged or repeated one does not', async () => {
  const own = freshMachine();
  const { project, github, count, becomes } = await onGitHub(own, {
    config: { github: { poll_interval: '1h' } },
    builder: [RIGHT],
  });
  const [port, secret] = [await getPort({ host: '127.0.0.1' }), 'a shared secret'];
  const url = `http://127.0.0.1:${port}/`;
  expect(await own.run(['worker', '--webhook', `${port}`])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('HANDRAIL_WEBHOOK_SECRET'),
  });
  const worker = own.start(['worker', '--webhook', `${port}`], { env: { HANDRAIL_WEBHOOK_SECRET: secret } });
  onTestFinished(() => worker.kill());
  await once(worker.stdout, 'data');

  github.ci({ results: ['pending'] });
  await project.run(['build', '1', '--detach']);
  await becomes({ reason: 'Waiting for CI: test.' });
  const body = JSON.stringify({
    action: 'completed',
    check_run: { head_sha: github.world.tipOf(BRANCH), conclusion: 'success' },
  });
  const send = async (key, id) => {
    const signature = `sha256=${createHmac('sha256', key).update(body).digest('hex')}`;
    const headers = { 'x-github-event': 'check_run', 'x-github-delivery': id, 'x-hub-signature-256': signature };
    return (await fetch(url, { method: 'POST', headers, body })).status;
  };
  expect([await send('a guess', 'a'), await send(secret, 'a'), await send(secret, 'a')]).toEqual([401, 202, 200]);
  await expect.poll(() => count('graphql/Glances')).toBe(1);
  expect((await project.status('1')).status).toBe('pr-open');

  github.webhook({ url, secret });
  github.check({ ref: PR, conclusion: 'success' });
  await becomes({ status: 'merge-ready' });
  expect(count('graphql/Glances')).toBe(2);
});

test('a short run of chaos, with lost replies and 5xx, repeats nothing on GitHub', { timeout: 240_000 }, async () => {
  const { work, faults } = await runChaos({ kills: 5, seed: 7, workload: 'github' });
  expect(work['writes that landed with no good reply']).toBeGreaterThan(0);
  expect(Object.entries(faults).filter(([, count]) => count !== 0)).toEqual([]);
});

test('a bad token replaces no good one, and a cancel with an expired one is tidied up by sync', async () => {
  const { project, github, pull, onRemote } = await onGitHub(machine, { builder: [RIGHT] });
  await project.build('1');
  expect(await project.run(['sync'], { env: { GITHUB_TOKEN: 'a-typo' } })).toMatchObject({ exitCode: 5 });
  github.users.maintainer.token = 'a-renewed-token';
  await expect.poll(async () => (await project.run(['status'])).stdout).toContain('cannot be watched');
  expect((await project.run(['cancel', '1'])).stdout).toContain('not closed yet');
  await project.run(['sync'], { env: { GITHUB_TOKEN: 'a-renewed-token' } });
  expect([pull().state, onRemote('for-each-ref', 'refs/handrail/claims')]).toEqual(['closed', '']);
});

test('cancel brings a renewed token', async () => {
  const { project, github, pull } = await onGitHub(machine, { builder: [RIGHT] });
  await project.build('1');
  github.users.maintainer.token = 'a-renewed-token';
  const { stdout } = await project.run(['cancel', '1'], { env: { GITHUB_TOKEN: 'a-renewed-token' } });
  expect([pull().state, stdout]).toEqual(['closed', expect.stringContaining('Its pull request is closed')]);
});

test('a story that GitHub may have merged is not called cancelled', async () => {
  const { project, github, pull } = await onGitHub(machine, { builder: [RIGHT] });
  await project.build('1');
  let isDown = true;
  github.fault({
    match: 'pulls/merge',
    lose: true,
    before: () => {
      github.chooseFault = () => (isDown ? { status: 503 } : undefined);
    },
  });
  const shipping = project.decide('ship', '1');
  await expect.poll(() => pull().pull.merges).toBe(1);
  expect(await project.run(['cancel', '1'])).toMatchObject({
    exitCode: 5,
    stderr: expect.stringContaining('and may have'),
  });
  isDown = false;
  expect((await shipping).exitCode).toBe(0);
});
