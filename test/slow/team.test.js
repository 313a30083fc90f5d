import { expect, test } from 'vitest';
import { teammateOf } from '../support/github.js';
import { writeFiles } from '../support/machine.js';
import { RIGHT, useMachine, WRONG } from '../support/project.js';
import { killForGood, teamOn } from '../support/team.js';

const cluster = useMachine();

const OWN_FILE = 'echo "$RUN" >> "$HANDRAIL_STORY.txt"';
const json = async (project, ...args) => (await project.run([...args, '--json'])).json;

test('a story is built on the home that is named, and any teammate reads and decides its gates', async () => {
  const { project, github, homes, key, newHome, pull } = await teamOn(cluster, ['one'], {
    builder: [`${RIGHT}; echo "built by $GIT_AUTHOR_NAME$HOME"`],
  });
  expect(await project.run(['build', '1', '--on', 'one', '--json'])).toMatchObject({
    exitCode: 0,
    json: { status: 'merge-ready', home: 'one', gate: { kind: 'ship' } },
  });
  expect((await project.run(['logs', '1'])).stdout).toContain(homes.one.env.HOME);
  expect(await json(project, 'build', '1')).toMatchObject({ status: 'merge-ready', home: 'one' });

  // Were Ben's config to replace the story's, this check would fail it.
  const second = await teammateOf(newHome(), github, { config: { checks: { test: 'false' } } });
  await second.run(['team', 'join', '--name', 'ben', '--no-stories'], { env: { HANDRAIL_TEAM_KEY: key } });
  const { gate } = await project.status('1');
  expect(await json(second, 'inbox')).toMatchObject([{ story: '1', gate }]);
  expect((await second.run(['ship', '1', '--yes'])).exitCode).toBe(4);

  // Ann is asked about the first gate, and answers after Ben has sent the story back.
  const late = [project.terminal(['ship', '1']), project.terminal(['reject', '1', '--note', 'No.'])];
  for (const { screen } of late) await expect.poll(screen).toContain('Yes');
  expect(await second.decide('reject', '1', '--note', 'Say it twice.')).toMatchObject({ exitCode: 0 });
  expect(project.prompt('builder', 2, '1')).toContain('Say it twice.');
  for (const { type, exited } of late) {
    type('y');
    expect(await exited).toMatchObject({ exitCode: 4, screen: expect.stringContaining('moved on before your answer') });
  }
  expect(pull().pull.mergeCommit).toBeFalsy();

  expect(await second.decide('ship', '1')).toMatchObject({ exitCode: 0 });
  expect(pull().pull.mergeCommit).toBeTruthy();
  expect(await json(project, 'status')).toMatchObject([{ story: '1', status: 'shipped' }]);
  const decisions = async () => (await project.ledger('1')).filter(({ type }) => type === 'decision');
  const expected = ['reject', 'approve'].map((decision) => ({ decision, by: 'Second User' }));
  expect(await decisions()).toMatchObject(expected);
  expect((await project.run(['sync'])).exitCode).toBe(0);
  expect(await decisions()).toMatchObject(expected);
  expect(project.runs('builder', '1')).toHaveLength(2);
});

test("a story in a person's own checkout is seen, retried and cancelled by a teammate", async () => {
  const { project, github, key, newHome } = await teamOn(cluster, [], {
    builder: [WRONG, RIGHT],
    config: { review: { max_cycles: 0 } },
  });
  expect((await project.build('1')).json).toMatchObject({ status: 'capped' });
  const second = await teammateOf(newHome(), github);
  await second.run(['team', 'join', '--name', 'ben'], { input: `  ${key.toUpperCase()}\r\n` });

  expect((await second.run(['status'])).stdout).toMatch(/1 +capped .*\[ann\]/);
  expect(await second.decide('retry', '1', '--mine')).toMatchObject({
    exitCode: 4,
    screen: expect.stringContaining('own home'),
  });
  expect(await second.decide('retry', '1', '--on', 'ben')).toMatchObject({
    exitCode: 4,
    screen: expect.stringContaining('stays on its home'),
  });
  expect(await second.decide('retry', '1')).toMatchObject({ exitCode: 0 });
  expect(await project.status('1')).toMatchObject({ status: 'merge-ready' });
  expect(await json(second, 'cancel', '1')).toMatchObject({ status: 'cancelled' });
  expect(await project.status('1')).toMatchObject({ status: 'cancelled' });
});

test('two workers finish 40 stories, though one is killed for good', { timeout: 300_000 }, async () => {
  const { project, github, homes, onRemote } = await teamOn(cluster, ['one', 'two'], {
    config: { agents: { parallel: 20 }, github: { poll_interval: '2s' } },
  });
  const ids = Array.from({ length: 40 }, (_, n) => `s${n}`);
  const isSlow = (id) => Number(id.slice(1)) % 4 > 1;
  for (const id of ids) {
    project.write({
      [`.handrail/stories/${id}.md`]: `# Write ${id}\n\n## Acceptance criteria\n- \`${id}.txt\` exists\n`,
    });
    project.script(id, { builder: [isSlow(id) ? `hold go; ${OWN_FILE}` : OWN_FILE] });
  }
  await project.run(['story', 'ready', ...ids]);
  const sent = await json(project, 'build', ...ids, '--on', 'any', '--detach');
  const lost = sent.filter(({ home }) => home === 'two').map(({ story }) => story);
  expect(lost).toHaveLength(20);
  expect(lost.filter(isSlow)).toHaveLength(10);

  const withStatus = async (wanted) => (await json(project, 'status')).filter(({ status }) => status === wanted);
  await expect.poll(() => withStatus('merge-ready'), { timeout: 120_000, interval: 1000 }).toHaveLength(20);
  await expect.poll(() => ids.every((id) => project.runs('builder', id).length === 1)).toBe(true);
  const pushed = await withStatus('merge-ready');
  killForGood(homes.two);
  project.release('go');

  const paused = await withStatus('paused');
  expect(paused.map(({ story }) => story).sort()).toEqual(lost.toSorted());
  expect(paused[0]).toMatchObject({
    gate: null,
    reason: expect.stringMatching(/Its home, two, has not answered.*handrail retry/),
  });
  expect(await json(project, 'team', 'list')).toMatchObject([
    { answers: true },
    { answers: true },
    { name: 'two', answers: false },
  ]);
  expect((await project.decide('ship', lost[0])).exitCode).toBe(4);
  for (const id of lost)
    expect(
      await project.decide('retry', id, '--detach', ...(isSlow(id) ? ['--note', 'It has moved.'] : [])),
    ).toMatchObject({ exitCode: 0 });

  const finished = await project.run(['build', ...ids, '--json']);
  expect(finished).toMatchObject({
    exitCode: 0,
    json: ids.map((story) => ({ story, status: 'merge-ready', home: 'one' })),
  });
  for (const { story, head, pr } of pushed)
    expect(finished.json.find((each) => each.story === story)).toMatchObject({ head, pr });
  // Only a run that died with its machine is made again.
  expect(ids.filter((id) => project.runs('builder', id).length > 1).sort()).toEqual(lost.filter(isSlow).sort());
  expect(project.prompt('builder', 2, lost.find(isSlow))).toContain('It has moved.');
  expect(new Set(finished.json.map(({ pr }) => pr.number)).size).toBe(40);
  expect(onRemote('for-each-ref', 'refs/heads/story').trim().split('\n')).toHaveLength(40);
  expect(await project.decide('ship', lost[0])).toMatchObject({ exitCode: 0 });
  expect(
    github.world.issue(finished.json.find(({ story }) => story === lost[0]).pr.number).pull.mergeCommit,
  ).toBeTruthy();
  expect((await project.run(['team', 'leave', 'two'])).exitCode).toBe(0);
});

test('a home that comes back gives up the story that was moved, and pushes nothing', async () => {
  const { project, homes, onRemote } = await teamOn(cluster, ['one', 'two']);
  await project.story({
    builder: ['hold go; echo "right, from two" > answer.txt', 'echo "right, from one" > answer.txt'],
  });
  await project.run(['build', 'task', '--on', 'two', '--detach']);
  await expect.poll(() => project.runs('builder')).toHaveLength(1);
  await homes.two.run(['down']);
  expect(await project.build()).toMatchObject({ exitCode: 4, json: { status: 'paused', home: 'two' } });
  expect(await project.decide('retry', 'task')).toMatchObject({ exitCode: 0 });

  await project.decide('ship', 'task');

  project.release('go');
  await homes.two.run(['up']);
  await expect.poll(async () => (await homes.two.run(['team', 'leave'])).exitCode, { interval: 300 }).toBe(0);
  expect(await project.status()).toMatchObject({ status: 'shipped' });
  expect([onRemote('show', 'main:answer.txt'), onRemote('for-each-ref', 'refs/heads/story')]).toEqual([
    expect.stringContaining('from one'),
    '',
  ]);
});

test('a moved story keeps its text, takes a newer config from its sender, and is not shipped by its old home', async () => {
  const { project, github, key, newHome, homes, pull } = await teamOn(cluster, ['one'], { builder: [RIGHT] });
  await project.build('1');
  await project.run(['sync']);
  const second = await teammateOf(newHome(), github);
  const config = project.read('.handrail/config.toml');
  second.write({ '.handrail/config.toml': config });
  await second.run(['team', 'join', '--name', 'ben', '--no-stories'], { input: key });
  await second.run(['sync']);
  await second.run(['status']);
  await project.machine.run(['down']);
  github.world.issue(1).body = '## Acceptance criteria\n- `unseen.txt` exists\n';
  await homes.one.run(['team', 'join'], { env: { ...project.env, SCRIPTS: undefined } });
  expect(await second.decide('retry', '1')).toMatchObject({ exitCode: 0 });

  second.write({ '.handrail/config.toml': config.replace('[checks]', '[checks]\nadded = "true"') });
  const { screen } = await second.decide('reject', '1', '--note', 'Again.');
  expect(screen).toMatch(/config.toml has changed.*added passed/s);
  expect(project.prompt('builder', 2, '1')).toContain('says right');

  expect((await project.decide('ship', '1')).exitCode).toBe(4);
  expect(pull().pull.mergeCommit).toBeFalsy();
  await expect.poll(() => project.status('1'), { interval: 300 }).toMatchObject({ status: 'merge-ready', home: 'one' });
  await second.decide('ship', '1');
  expect(await project.status('1')).toMatchObject({ status: 'shipped' });
});

test('a rejection outlives its home, and a story can go back to the home that it was moved from', async () => {
  const { project, homes, onRemote } = await teamOn(cluster, ['one', 'two']);
  await project.story({ builder: [RIGHT, 'hold never', RIGHT] });
  await project.run(['build', 'task', '--on', 'two']);
  await project.decide('reject', 'task', '--note', 'Use tabs.', '--detach');
  await expect.poll(() => project.runs('builder')).toHaveLength(2);
  killForGood(homes.two);
  expect(await project.decide('retry', 'task')).toMatchObject({ exitCode: 0 });
  expect(project.prompt('builder', 3)).toContain('Use tabs.');

  await homes.two.run(['up']);
  await homes.one.run(['down']);
  expect(await project.decide('retry', 'task', '--on', 'two', '--note', 'Use spaces.')).toMatchObject({ exitCode: 0 });
  expect(await project.status()).toMatchObject({ status: 'merge-ready', home: 'two' });
  expect([onRemote('show', 'story/task:answer.txt').trim(), project.runs('builder').length]).toEqual(['right 4', 4]);
  expect(project.prompt('builder', 4)).toContain('Use spaces.');

  const offCluster = { env: { TEMPORAL_ADDRESS: undefined } };
  await project.run(['down']);
  await project.run(['up'], offCluster);
  expect(await project.run(['status', 'task', '--json'], offCluster)).toMatchObject({
    stderr: expect.stringContaining('its engine is on the embedded server'),
    json: { status: 'merge-ready' },
  });
  await project.run(['down'], offCluster);
});

test('a home without the agent is passed over, and stories that need each other stay together', async () => {
  const config = { agents: { builder: 'rare' }, agent: { rare: { command: ['rare-agent'] } } };
  const { project, homes } = await teamOn(cluster, ['one', 'two'], { config });
  await project.story({ id: 'first' });
  await project.story({
    id: 'second',
    text: '---\ndepends_on: [first]\n---\n# Second\n\n## Acceptance criteria\n- `second.txt` exists\n',
  });
  const build = (on) => project.run(['build', 'first', 'second', '--on', on, '--json']);
  expect(await build('any')).toMatchObject({
    exitCode: 4,
    stderr: expect.stringMatching(/No home can take it.*On one: The builder, rare, is not installed/s),
  });
  expect(await build('ome')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('Did you mean "one"?') });

  writeFiles(homes.two.bin, { 'rare-agent': '#!/bin/sh\ncat >/dev/null; echo done > "$HANDRAIL_STORY.txt"\n' });
  expect(await build('any')).toMatchObject({
    stderr: expect.stringContaining('passed over. On one'),
    json: [
      { status: 'merge-ready', home: 'two' },
      { status: 'waiting', home: 'two' },
    ],
  });
  await project.decide('ship', 'first');
  await expect.poll(() => project.status('second'), { interval: 300 }).toMatchObject({ status: 'merge-ready' });
});

test('a request that is forged, altered or sent again does nothing, and the history shows none of its text', async () => {
  const { project, homes, key, newHome } = await teamOn(cluster, ['solo']);
  await project.story({
    builder: [RIGHT],
    text: '# Zebra crossing\n\n## Acceptance criteria\n- `answer.txt` says right\n',
  });
  await project.run(['build', 'task', '--on', 'solo']);
  await project.run(['cancel', 'task']);

  const listed = () =>
    cluster.temporal('workflow', 'list', '-q', "WorkflowType='teamRequest'", '-o', 'json').then(JSON.parse);
  const requests = [];
  for (const { execution } of (await listed()).filter(({ execution }) => execution.workflowId.includes('/solo/'))) {
    const history = await cluster.temporal('workflow', 'show', '-w', execution.workflowId, '-o', 'json');
    const payloads = [...history.matchAll(/"data": *"([^"]+)"/g)].map(([, data]) => atob(data));
    expect(payloads.join()).not.toMatch(/Zebra|answer\.txt|handrail-team-/);
    if (payloads.includes('"Ask solo: build"'))
      requests.push({
        taskQueue: JSON.parse(payloads.find((text) => /^"handrail-\w+"$/.test(text))),
        envelope: JSON.parse(payloads.find((text) => text.includes('sealed'))),
      });
  }
  const [{ taskQueue, envelope }] = requests;
  const altered = { ...envelope, sealed: `${envelope.sealed.slice(0, 60)}AAAA${envelope.sealed.slice(64)}` };
  for (const input of [envelope, altered, { ...envelope, id: 'another' }, { name: 'cancel' }, null])
    await cluster.temporal(
      'workflow',
      'execute',
      '--type',
      'teamRequest',
      '-t',
      taskQueue,
      '--input',
      JSON.stringify(taskQueue),
      '--input',
      JSON.stringify(input),
    );
  expect(await project.status()).toMatchObject({ status: 'cancelled' });
  expect(project.runs('builder')).toHaveLength(1);
  expect(await homes.solo.run(['team', 'serve'], { input: '{"name": "cancel"}' })).toMatchObject({ exitCode: 2 });

  const outsider = newHome();
  const join = (input, ...flags) => outsider.run(['team', 'join', ...flags], { input });
  expect(await join(key.slice(0, -1))).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('missing or mistyped'),
  });
  expect(await join(key, '--name', 'solo')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('already has a home named solo'),
  });
  await join('', '--new', '--name', 'stranger');
  expect((await outsider.run(['team', 'list', '--json'])).json).toMatchObject([{ name: 'stranger' }]);
  expect((await project.run(['team', 'key'])).exitCode).toBe(4);
});
