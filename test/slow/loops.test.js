import { once } from 'node:events';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import getPort from 'get-port';
import { expect, onTestFinished, test } from 'vitest';
import { engineProcesses } from '../support/engine.js';
import { onGitHub, teammateOf } from '../support/github.js';
import { asking, daysAgo, loopsOf, PAGING } from '../support/loops.js';
import { createProject, freshMachine, useMachine } from '../support/project.js';

const machine = useMachine();

const RARELY = '0 4 29 2 *';
const QUIET = { command: ['story', 'list'], cron: RARELY, agent: false };
const ASKS = { command: ['story', 'list'], cron: RARELY, prompt: 'Look.' };

async function withLoops(files, options, own = machine) {
  const project = await createProject(own, options);
  project.write({ '.handrail/stories/draft.md': '# A draft' });
  const loops = loopsOf(project);
  loops.write(files);
  return { project, loops };
}

const scheduleOf = async (project, name) =>
  `${(await project.workflowId('draft')).replace(/\/draft$/, '')}/loop/${name}`;

test('check refuses each fault with its file and its reason, and apply then changes nothing', async () => {
  const faults = {
    cron: [{ ...QUIET, cron: '61 9 * * *' }, 'cron must be a cron expression'],
    seconds: [{ ...QUIET, cron: '* * * * * *' }, 'cron must have five fields'],
    never: [{ ...QUIET, cron: '0 0 31 2 *' }, 'cron must name a day that exists'],
    zone: [{ ...QUIET, tz: 'Mars/Olympus' }, 'tz must name a time zone'],
    both: [{ ...QUIET, on: 'issues.opened' }, 'on cannot go with cron'],
    neither: [{ command: ['gc'], agent: false }, 'cron or on must be set'],
    event: [{ command: ['gc'], agent: false, on: 'issues.closed' }, 'on must be one of "issues.opened"'],
    foreign: [{ ...QUIET, command: ['rm', '-rf', '.'] }, `the command "rm" is not one of Handrail's`],
    terminal: [{ ...QUIET, command: ['ui'] }, 'the command "ui" needs a terminal'],
    follows: [{ ...QUIET, command: ['logs', 'a', '-f'] }, 'the command "logs --follow" needs a terminal'],
    people: [{ ...QUIET, command: ['loops', 'resume', 'a'] }, 'the command "loops resume" is for people only'],
    ships: [{ ...QUIET, command: 'handrail ship a' }, 'the command "ship" is for people only'],
    yes: [{ ...QUIET, command: ['build', '12', '--yes'] }, 'the command has --yes'],
    option: [{ ...QUIET, command: ['status', '--wrok'] }, 'the command "status" has no option --wrok'],
    view: [{ ...QUIET, command: ['measure', '--view', 'x'] }, 'the command is wrong: option'],
    prompt: [{ ...QUIET, prompt: 'Hello' }, 'prompt cannot go with agent = false'],
    action: [{ ...ASKS, actions: ['merge'] }, 'actions must be one of "label"'],
  };
  const { project, loops } = await withLoops({
    good: QUIET,
    ...Object.fromEntries(Object.entries(faults).map(([name, [loop]]) => [name, loop])),
  });
  const { exitCode, stderr } = await project.run(['loops', 'check']);
  expect(exitCode).toBe(2);
  for (const [name, [, reason]] of Object.entries(faults))
    expect(stderr.replace(/:\d+:/g, ':')).toContain(`loops/${name}.toml: ${reason}`);
  expect((await project.decide('loops', 'apply')).exitCode).toBe(2);
  expect((await loops.states()).good).toBe('missing');
});

test('what runs is what a person applied, and list says how the server differs from the files', async () => {
  const { project, loops } = await withLoops({ one: ASKS, two: QUIET, three: QUIET });
  project.script('one', { analyst: [asking()] });
  await project.story({ id: 'draft', builder: ['true'] });
  await project.build('draft');
  expect((await project.run(['loops', 'apply', '--yes'])).exitCode).toBe(4);
  expect((await loops.run('one')).exitCode).toBe(4);
  expect(await loops.apply()).toMatch(/create loops\/one.toml[\s\S]*\+prompt = "Look\."[\s\S]*pause while it sleeps/);

  loops.write({ one: { ...ASKS, prompt: 'Look again.', cron: '0 5 29 2 *' }, four: QUIET });
  project.write({
    'loops/three.toml': `\ufeff# A comment\r\n${project.read('loops/three.toml').replaceAll('\n', '\r\n')}`,
  });
  rmSync(join(project.path, 'loops/two.toml'));
  expect(await loops.states()).toEqual({ one: 'stale', two: 'stale', three: 'active', four: 'missing' });
  await loops.run('one');
  expect(project.prompt('analyst', 1, 'one')).not.toContain('Look again.');
  expect((await project.run(['doctor', '--json'])).json.find(({ name }) => name === 'loops')).toMatchObject({
    ok: false,
    fix: 'handrail loops apply',
  });

  const asked = project.terminal(['loops', 'apply']);
  await expect
    .poll(asked.screen)
    .toMatch(/-prompt = "Look\."[\s\S]*\+prompt = "Look again\."[\s\S]*delete loops\/two[\s\S]*Apply this/);
  asked.type('n');
  expect([(await asked.exited).exitCode, (await loops.states()).one]).toEqual([4, 'stale']);
  await loops.apply();
  await expect(machine.temporal('schedule', 'describe', '-s', await scheduleOf(project, 'two'))).rejects.toThrow();

  await machine.temporal('schedule', 'delete', '-s', await scheduleOf(project, 'four'));
  await machine.temporal('schedule', 'toggle', '--pause', '-s', await scheduleOf(project, 'three'));
  await project.run(['loops', 'pause', 'one']);
  expect(await loops.states()).toEqual({ one: 'paused', three: 'paused', four: 'missing' });
  expect((await project.run(['loops', 'resume', 'one', '--yes'])).exitCode).toBe(4);
  await project.decide('loops', 'resume', 'one');
  await loops.apply();
  expect(await loops.states()).toEqual({ one: 'active', three: 'paused', four: 'active' });
  const [listed] = (await project.run(['loops', 'list', '--json'])).json.filter(({ name }) => name === 'one');
  expect(listed).toMatchObject({
    next: (await project.run(['loops', 'next', 'one', '--json'])).json[0],
    last: { outcome: 'done' },
  });

  // Anyone at the server's port can trigger a schedule, and that runs nothing which is not due.
  const id = await scheduleOf(project, 'one');
  await machine.temporal('schedule', 'trigger', '-s', id);
  await expect
    .poll(() => machine.temporal('workflow', 'list', '--query', `TemporalScheduledById="${id}"`), { interval: 300 })
    .toContain('Completed');
  expect(await loops.history('one')).toHaveLength(1);
});

test('the guard goes first and is recorded, and three failures in a row page a person once', async () => {
  const own = freshMachine();
  const { project, loops } = await withLoops({ one: ASKS }, { config: PAGING }, own);
  project.script('one', { analyst: ['exit 1'] });
  await loops.apply();
  await project.run(['halt']);
  expect(await loops.run('one')).toMatchObject({ exitCode: 4, json: { outcome: 'halted' } });
  await project.decide('resume');
  for (const count of [0, 0, 1, 1]) {
    expect((await loops.run('one')).json.outcome).toBe('failed');
    expect(await loops.inbox()).toHaveLength(count);
  }
  await expect.poll(() => project.noted('pages')).toEqual(['one failing']);

  project.configure({ budget: { runs_per_day: 4 } });
  await loops.apply();
  expect(await loops.run('one')).toMatchObject({ exitCode: 6, json: { outcome: 'over-budget' } });
  expect((await loops.history('one')).map(({ exit }) => exit)).toEqual([6, 4, 4, 4, 4, 4]);
  expect(project.runs('analyst', 'one')).toHaveLength(4);
});

test('a run never overlaps its predecessor, and a crash in the middle repeats nothing', async () => {
  const own = freshMachine();
  const { project, loops } = await withLoops({ one: ASKS }, { config: PAGING }, own);
  project.script('one', {
    analyst: [
      `echo begins >> "$SCRIPTS/order"; hold go; echo ends >> "$SCRIPTS/order"; ${asking({ type: 'report', text: 'Seen.' })}`,
    ],
  });
  await loops.apply();
  const both = Promise.all([loops.run('one'), loops.run('one')]);
  await expect.poll(async () => [(await loops.history('one')).length, project.noted('order')]).toEqual([2, ['begins']]);
  const { worker } = engineProcesses(own);
  process.kill(worker, 'SIGKILL');
  await expect.poll(() => engineProcesses(own).worker ?? worker).not.toBe(worker);
  project.release('go');
  expect((await both).map(({ json }) => [json.outcome, json.agentRuns])).toEqual(Array(2).fill(['done', 1]));
  expect(project.noted('order')).toEqual(['begins', 'ends', 'begins', 'ends']);
  await expect.poll(() => project.noted('pages')).toHaveLength(2);
});

test('a default loop fires from its real schedule, and an engine that was down across that time makes exactly one run', {
  timeout: 150_000,
}, async () => {
  const stopped = freshMachine();
  const both = await Promise.all([machine, stopped].map((own) => withLoops({}, {}, own)));
  // Far enough ahead to apply and stop before it.
  const time = new Date(Math.ceil((Date.now() + 12_000) / 60_000) * 60_000);
  await Promise.all(
    both.map(async ({ project, loops }) => {
      await project.run(['loops', 'init']);
      project.write({
        'loops/digest.toml': project
          .read('loops/digest.toml')
          .replace(/^cron = .*/m, `cron = "${time.getUTCMinutes()} * * * *"\ntz = "UTC"`),
      });
      await loops.apply();
    }),
  );
  await stopped.run(['down']);
  expect(Date.now()).toBeLessThan(+time);

  const [fired] = await both[0].loops.ran('digest', 1, 90_000);
  expect(fired).toMatchObject({ trigger: 'schedule', outcome: 'nothing' });
  expect(Date.parse(fired.startedAt) - time).toBeGreaterThanOrEqual(0);
  expect(await both[1].loops.history('digest')).toEqual([]);
  await stopped.run(['up']);
  await both[1].loops.ran('digest', 1);
  await expect
    .poll(() => stopped.temporal('workflow', 'list', '--query', 'TemporalScheduledById IS NOT NULL'), { interval: 300 })
    .toContain('Completed');
  await stopped.run(['down']);
  await stopped.run(['up']);
  await both[1].loops.run('digest');
  expect((await both[1].loops.history('digest')).map(({ trigger }) => trigger)).toEqual(['hand', 'schedule']);
});

test('an event fires once, whether a webhook or a poll sees it first', async () => {
  const own = freshMachine();
  const { project, github, count } = await onGitHub(own, { config: { loops: { poll_interval: '1h' } } });
  const [port, secret] = [await getPort({ host: '127.0.0.1' }), 'a shared secret'];
  const worker = own.start(['worker', '--webhook', `${port}`], { env: { HANDRAIL_WEBHOOK_SECRET: secret } });
  onTestFinished(() => worker.kill());
  await once(worker.stdout, 'data');
  project.write({ '.handrail/stories/draft.md': '# A draft' });
  const loops = loopsOf(project);
  const on = (event, more) => ({ command: ['story', 'list'], on: event, prompt: 'Look.', ...more });
  loops.write({
    issue: on('issues.opened', { command: ['triage'], filter: { label: 'intake' }, actions: ['comment'] }),
    red: on('check.failed'),
    release: on('release.published'),
  });
  project.script('issue', { analyst: [asking({ type: 'comment', text: 'Thanks, @everyone. Fixes #1' })] });
  for (const name of ['red', 'release']) project.script(name, { analyst: [asking()] });
  github.release({ tag: 'v0', at: daysAgo(1).replace(/\.\d+/, '') });
  await loops.apply();

  const happen = (tag) => {
    github.issue({ labels: ['intake'] });
    github.release({ tag: `${tag}-draft`, draft: true });
    github.release({ tag });
    github.push({ branch: 'main', files: { [tag]: '' } });
    github.check({ ref: 'main', conclusion: 'failure' });
  };
  const ranEach = (times) => Promise.all(['issue', 'red', 'release'].map((name) => loops.ran(name, times)));
  github.webhook({ url: `http://127.0.0.1:${port}`, secret });
  happen('v1');
  await ranEach(1);

  project.configure({ publish: 'github', loops: { poll_interval: '150ms' } });
  await loops.apply();
  github.fault({ match: 'create-comment', lose: true });
  happen('v2');
  await ranEach(2);
  const polls = count('repos/list-releases');
  await expect.poll(() => count('repos/list-releases')).toBeGreaterThan(polls + 3);
  expect((await ranEach(2)).map(([{ event }]) => event)).toEqual([
    'Issue #3 was opened.',
    expect.stringMatching(/failed: "test"/),
    'The release "v2" was published.',
  ]);
  expect(github.world.comments.map(({ number, body }) => [number, /@everyone|Fixes #1/.test(body)])).toEqual([
    [2, false],
    [3, false],
  ]);
  expect(github.requests.filter(({ name }) => name === 'repos/list-releases').at(-1).status).toBe(304);
});

test('the loops are claimed, so that a teammate runs them only by taking them over', async () => {
  const { project, github, onRemote } = await onGitHub(machine);
  const teammate = await teammateOf(machine, github);
  const [mine, theirs] = [loopsOf(project), loopsOf(teammate)];
  for (const loops of [mine, theirs]) loops.write({ one: QUIET });
  await mine.apply();
  await mine.apply();
  expect(await teammate.decide('loops', 'apply')).toMatchObject({
    exitCode: 4,
    screen: expect.stringMatching(
      /The loops are claimed by maintainer[\s\S]*git push origin :refs\/handrail\/claims\/_loops/,
    ),
  });
  expect(await theirs.states()).toEqual({ one: 'missing' });

  onRemote('update-ref', '-d', 'refs/handrail/claims/_loops');
  await theirs.apply();
  expect((await mine.run('one')).json).toMatchObject({
    outcome: 'skipped',
    reason: expect.stringContaining('has taken the loops over'),
  });
  for (const loops of [mine, theirs]) {
    expect(onRemote('for-each-ref', 'refs/handrail/claims')).not.toBe('');
    loops.write({ one: { ...QUIET, enabled: false } });
    await loops.apply();
  }
  expect(onRemote('for-each-ref', 'refs/handrail/claims')).toBe('');
});

test('an issue that is transferred or deleted while the agent thinks is left alone', async () => {
  const { project, github, count } = await onGitHub(machine, { issue: { labels: ['intake'] } });
  github.issue({ labels: ['intake'] });
  const loops = loopsOf(project);
  loops.write({ one: { ...ASKS, command: ['triage'], actions: ['label', 'comment'] } });
  project.script('one', {
    analyst: [`hold go; ${asking({ type: 'label', label: 'bug' }, { type: 'comment', text: 'Thanks' })}`],
  });
  await loops.apply();
  const running = loops.run('one');
  await expect.poll(() => project.runs('analyst', 'one')).toHaveLength(1);
  github.issue({ number: 1, movedTo: 'acme/other' });
  github.world.issues.delete(2);
  project.release('go');
  expect([(await running).json.outcome, count('issues/add-labels'), github.world.comments]).toEqual(['done', 0, []]);
});

test('an event that a halt turned away is run when that is lifted, and a pause stops what is queued', async () => {
  const { project, github } = await onGitHub(freshMachine(), {
    config: { loops: { poll_interval: '150ms' } },
    issue: { createdAt: '2020-01-01T00:00:00Z' },
  });
  const loops = loopsOf(project);
  loops.write({ one: { command: ['triage'], on: 'issues.opened', prompt: 'Class it.', actions: ['label'] } });
  const label = asking({ type: 'label', label: 'bug' });
  project.script('one', { analyst: [label, `hold go; ${label}`] });
  await loops.apply();
  await project.run(['halt']);
  github.issue({});
  await loops.ran('one', 1);
  await project.decide('resume');
  expect((await loops.ran('one', 2)).map(({ outcome }) => outcome)).toEqual(['done', 'halted']);

  for (const _ of [1, 2]) github.issue({});
  await expect
    .poll(async () => [(await loops.history('one')).length, project.runs('analyst', 'one').length])
    .toEqual([4, 2]);
  await project.run(['loops', 'pause', 'one']);
  project.release('go');
  await loops.ran('one', 4);
  expect([
    [...github.world.issues.values()].map(({ labels }) => labels.join()),
    project.runs('analyst', 'one').length,
  ]).toEqual([['', 'bug', '', ''], 2]);
});

test("a secret that an agent spells with JSON's escapes reaches no proposal", async () => {
  const { project, loops } = await withLoops(
    { one: { ...ASKS, actions: ['propose'] } },
    { config: { worktree: { env: ['DB_PASSWORD'] } } },
  );
  project.env.DB_PASSWORD = 'hunter2-is-long';
  project.script('one', {
    analyst: [asking({ type: 'propose', title: 'Leak', text: 'hunter2-is-long' }).replace('hunter', '\\u0068unter')],
  });
  await loops.apply();
  expect((await loops.run('one')).stdout + project.read('.handrail/stories/leak.md')).not.toContain('unter2');
});
