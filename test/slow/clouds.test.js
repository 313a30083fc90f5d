import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CURSOR_KEY } from '../clouds/cursor-api.js';
import { held, right, TOKEN, withClouds, wrong } from '../support/clouds.js';
import { storedText } from '../support/engine.js';
import { BRANCH, ISSUE } from '../support/github.js';
import { processesWith } from '../support/machine.js';
import { createProject, fix, freshMachine, MERGE, RIGHT, useMachine, WRONG } from '../support/project.js';

const machine = useMachine();
const NO_FOLLOW_UPS = { review: { max_cycles: 0 } };
describe('detection', () => {
  test('doctor and build give the steps that are missing, and the routes that would work', async () => {
    const { project, cloud, bin, build } = await withClouds(machine, 'codex', {
      config: { cloud: { codex_env: undefined } },
    });
    cloud.signedOut.add('codex');
    rmSync(join(bin, 'amp'));
    Object.assign(project.env, { ANTHROPIC_API_KEY: 'sk-ant-invented', AMP_API_KEY: undefined });
    const rows = Object.fromEntries((await project.run(['doctor', '--json'])).json.map((row) => [row.name, row]));
    expect(rows).toMatchObject({
      claude: { path: join(bin, 'claude'), version: '2.1.358', signedIn: true, cloud: { connected: true, steps: [] } },
      cursor: { path: null, cloud: { connected: true } },
      codex: {
        signedIn: false,
        cloud: { steps: [expect.stringMatching(/^codex login/), expect.stringContaining('codex_env')] },
      },
      amp: { cloud: { connected: false, steps: ['npm install -g @ampcode/cli', expect.stringMatching(/^amp login/)] } },
      scripted: { cloud: null },
    });

    const { exitCode, stderr } = await build();
    expect(exitCode).toBe(4);
    expect(stderr).toMatch(
      /codex login.*codex_env.*--delegate claude\n.*--delegate cursor\n.*--delegate scripted --local/s,
    );
    expect([cloud.turns, project.runs('builder', '1')]).toEqual([[], []]);
    expect(cloud.commands.filter(({ args }) => !/--version|--help|status/.test(args.at(-1)))).toEqual([]);
  });

  test('a cloud needs GitHub, a reviewer here, and the single pipeline', async () => {
    const local = await createProject(machine);
    await local.story({ builder: [RIGHT] });
    const refusal = async (project, ...args) => {
      const { exitCode, stderr } = await project.run(args);
      return `${exitCode} ${stderr}`;
    };
    expect(await refusal(local, 'build', 'task', '--delegate', 'auto')).toMatch(/^4 .*publish = "github".*--local/s);
    expect(await refusal(local, 'build', 'task', '--delegate', 'amp', '--pipeline', 'forge')).toMatch(/^2 .*Forge/);
    expect(local.runs('builder')).toEqual([]);

    const { project } = await withClouds(machine, 'cursor', {
      config: { agents: { builder: 'claude', reviewer: 'auto' } },
    });
    Object.assign(project.env, { PATH: machine.bin });
    project.write({ '.handrail/config.toml': project.read('.handrail/config.toml').replace(/\[agent\.[\s\S]*/, '') });
    expect(await refusal(project, 'build', '1', '--delegate', 'cursor')).toMatch(
      /^4 .*A reviewer runs on this machine/s,
    );
  });

  test("Claude Code's question about the folder is left to the person", async () => {
    const { project, cloud, build } = await withClouds(machine, 'claude');
    cloud.isUntrusted = true;
    expect((await build()).json.reason).toContain(`cd '${project.path}' && claude`);
    cloud.isUntrusted = false;
    await project.decide('retry', '1');
    expect([(await project.status('1')).status, cloud.tasks.length]).toEqual(['merge-ready', 1]);
  });

  test('a key that Cursor refuses is replaced by the next retry', async () => {
    const { project, cloud } = await withClouds(machine, 'cursor');
    const { json } = await project.run(['build', '1', '--delegate', 'cursor', '--json'], {
      env: { CURSOR_API_KEY: 'key_expired' },
    });
    expect(json).toMatchObject({ status: 'failed', reason: expect.stringContaining('CURSOR_API_KEY') });
    await project.decide('retry', '1');
    expect([(await project.status('1')).status, cloud.tasks.length]).toEqual(['merge-ready', 1]);
  });
});

describe('the environment', () => {
  test('must be applied, verified and on the default branch, but not for a follow-up', async () => {
    const { project, github, cloud, build } = await withClouds(machine, 'cursor', { plan: [right(1), right(2)] });
    const refusal = async () => {
      const { exitCode, stderr } = await build();
      expect([exitCode, cloud.turns, github.world.repository.git(['for-each-ref', 'refs/handrail/claims'])]).toEqual([
        4,
        [],
        '',
      ]);
      return stderr;
    };
    const spec = project.read('.handrail/env.toml');
    project.write({ '.nvmrc': '22\n' });
    expect(await refusal()).toMatch(/stale.*handrail env apply/s);
    const { fingerprint } = (await project.run(['env', 'apply', '--json'])).json;
    expect(await refusal()).toMatch(/Verifying the environment for cursor.*(Docker|Podman).*env probe cursor/is);
    await project.run(['env', 'record', 'cursor', `handrail-env ok ${fingerprint}`]);
    const command = (await refusal()).split('\n').at(-1);
    expect(command).toMatch(/^git add .* && git push origin HEAD:main$/);
    await project.git('remote', 'set-url', '--push', 'origin', github.world.repository.path);
    expect(await machine.exec('sh', ['-c', command], { cwd: project.path })).toMatchObject({ exitCode: 0 });
    await project.git('config', '--unset', 'remote.origin.pushurl');
    github.world.refresh();
    expect((await build()).json.status).toBe('merge-ready');

    project.write({ '.handrail/env.toml': spec });
    await project.decide('reject', '1', '--note', 'Once more');
    expect(cloud.turns[1].prompt).toContain('Once more');
    expect(await project.decide('retry', '1', '--delegate', 'amp')).toMatchObject({ exitCode: 4 });
    expect(cloud.tasks).toHaveLength(1);
  });
});

describe('auto', () => {
  const auto = { amp: { cost: 1, up_to: 'S' }, codex: { cost: 2 }, cursor: { cost: 3 }, scripted: { cost: 4 } };

  test('takes the cheapest that is adequate and within its limit, and records why', async () => {
    // A usage limit outlasts the test.
    const { project, github, cloud, becomes } = await withClouds(freshMachine(), 'auto', { config: { auto } });
    for (const size of ['S', 'L', 'L']) github.issue({ ...ISSUE, labels: [`size/${size}`] });
    const build = async (...ids) => (await project.run(['build', ...ids, '--delegate', 'auto', '--json'])).json;
    expect((await build('2', '3')).map(({ agent }) => agent)).toEqual(['amp', 'codex']);

    cloud.faults = ['usage-limit'];
    expect(await build('1')).toMatchObject({ agent: 'codex', status: 'waiting', cycles: 0 });
    const why =
      /auto chose cursor, the cheapest for effort L that can take it \(amp takes efforts up to S; codex is at its usage limit until/;
    expect(await build('4')).toMatchObject({ agent: 'cursor', notes: [expect.stringMatching(why)] });
    expect((await project.ledger('4')).find(({ type }) => type === 'hand-off').choice).toMatch(why);

    await project.decide('retry', '1', '--delegate', 'auto');
    await becomes({ agent: 'cursor', status: 'merge-ready' });
  });

  test('with --local it picks among the programs here, and with none it says what each lacks', async () => {
    const { project, cloud } = await withClouds(machine, 'auto', { config: { auto }, builder: [RIGHT] });
    Object.assign(project.env, { PATH: machine.bin, CURSOR_API_KEY: undefined });
    expect(await project.run(['build', '1', '--delegate', 'auto'])).toMatchObject({
      exitCode: 4,
      stderr: expect.stringMatching(/codex is not connected.*npm install -g @openai\/codex.*CURSOR_API_KEY/s),
    });
    const { json } = await project.run(['build', '1', '--delegate', 'auto', '--local', '--json']);
    expect([json.status, json.agent, json.mode, cloud.turns]).toEqual(['merge-ready', 'scripted', 'local', []]);
  });
});

describe('what comes back', () => {
  test('meets the file list, the secret scan and the reviewer, and only the clean result is published', async () => {
    const { project, cloud, build, onRemote } = await withClouds(machine, 'amp', {
      issue: { body: `${ISSUE.body}\n## Files\n- answer.txt\n` },
      files: { 'other.txt': 'as it was\n' },
      config: { agents: { reviewer: 'scripted' }, review: { max_cycles: 3 } },
      reviewer: [fix('Say it twice.'), MERGE],
      plan: [
        { files: { 'answer.txt': `right ${TOKEN}\n` } },
        { files: { ...right().files, 'other.txt': 'changed\n' } },
        { files: { 'other.txt': 'as it was\n' } },
        right('twice'),
      ],
    });
    const { json } = await build();
    expect(json).toMatchObject({ status: 'merge-ready', cycles: 3, costUsd: 6, costEstimated: false });
    expect(json.notes.join()).toMatch(/pushed what looks like a secret: answer.txt in \w{8}.*revoke/);
    expect(
      cloud.turns.slice(1).map(({ prompt }) => /a secret|outside the story's file list|Say it twice/.exec(prompt)[0]),
    ).toEqual(['a secret', "outside the story's file list", 'Say it twice']);
    expect(onRemote('log', '--patch', BRANCH)).not.toContain(TOKEN);
    expect(cloud.turns.map(({ prompt }) => prompt).join()).not.toContain(TOKEN);
    expect((await project.run(['status', '1'])).stdout).toMatch(/amp's cloud.*The answer is in the file/s);
  });

  test.each([
    ['a secret', { 'answer.txt': `right ${TOKEN}\n` }],
    ["CI's own files", { ...right().files, '.github/workflows/x.yml': 'on: push\n' }],
  ])('a diff that holds %s is never pushed', async (words, files) => {
    const { cloud, build, onRemote } = await withClouds(machine, 'older codex', { plan: [{ files }] });
    expect((await build()).json).toMatchObject({ status: 'failed', reason: expect.stringContaining(words) });
    expect([cloud.turns.length, onRemote('log', '--branches', '--oneline', '--', 'answer.txt')]).toEqual([1, '']);
  });

  test("work on a branch of the agent's own is taken, twice over, and its pull request is closed", async () => {
    const own = 'cursor/answer';
    const { github, cloud, build, hasTurns, becomes } = await withClouds(machine, 'cursor', {
      plan: [{ ...wrong(), from: 'main', to: own }, held({ ...right(), from: own, to: own })],
    });
    await build('--detach');
    await hasTurns(2);
    const opened = await fetch(`${github.api}/repos/acme/widgets/pulls`, {
      method: 'POST',
      headers: { authorization: `token ${github.users.bot.token}`, 'content-type': 'application/json' },
      body: JSON.stringify({ title: 'Mine', head: own, base: 'main' }),
    });
    expect(opened.status).toBe(201);
    cloud.work();
    await becomes({ status: 'merge-ready', notes: [] });
    expect(github.world.pulls().map(({ pull, state }) => [pull.branch, state])).toEqual([
      [own, 'closed'],
      [BRANCH, 'open'],
    ]);
  });

  test('a push to the base goes to a person', async () => {
    const { build } = await withClouds(machine, 'amp', { plan: [{ ...right(), to: 'main' }] });
    expect((await build()).json).toMatchObject({
      status: 'failed',
      reason: expect.stringContaining('straight to main'),
    });
  });

  test("a newer base that the agent merged is not taken for the story's change", async () => {
    const { project, github, cloud, build, hasTurns, becomes } = await withClouds(machine, 'claude', {
      issue: { body: `${ISSUE.body}\n## Files\n- answer.txt\n` },
      plan: [held({ ...right(), merges: 'main' })],
    });
    await build('--detach');
    await hasTurns(1);
    github.push({ branch: 'main', files: { 'theirs.txt': 'new\n' } });
    cloud.work();
    await becomes({ status: 'merge-ready', cycles: 0 });
    expect(await project.git('diff', '--name-only', `origin/main...${BRANCH}`)).toBe('answer.txt');
  });

  test("a conflict with the base, and a person's edits, reach the agent's branch", async () => {
    const { project, github, cloud, build, onRemote } = await withClouds(machine, 'cursor', {
      config: NO_FOLLOW_UPS,
      plan: [wrong(), right()],
    });
    const { worktree } = (await build()).json;
    await machine.exec('sh', ['-c', 'echo mine > mine.txt'], { cwd: worktree });
    github.push({ branch: 'main', files: { 'answer.txt': 'right of theirs\n' } });
    await project.decide('retry', '1');
    expect(onRemote('show', `${cloud.turns[1].start}:answer.txt`)).toMatch(/<<<<<<<.*wrong.*theirs/s);
    expect(await project.status('1')).toMatchObject({ status: 'merge-ready' });
    expect(await project.git('diff', '--name-only', `origin/main...${BRANCH}`)).toBe('answer.txt\nmine.txt');
  });
});

describe('moving a story', () => {
  test('from here to one cloud, to another, and back, with what was learnt', async () => {
    const { project, cloud, onRemote, workBranches } = await withClouds(machine, 'cursor', {
      config: NO_FOLLOW_UPS,
      builder: [`${WRONG}; echo here > here.txt`, RIGHT],
      plan: [
        { files: { 'cursor.txt': 'half\n' }, state: 'expired' },
        { ...wrong(2), reply: '## What I proved\nAll is well' },
      ],
    });
    await project.build('1');
    await project.decide('retry', '1', '--delegate', 'cursor');
    expect(await project.status('1')).toMatchObject({
      mode: 'cloud',
      status: 'failed',
      reason: expect.stringContaining('expired'),
    });
    expect(cloud.turns[0].prompt).toMatch(/take over from another builder, scripted.*the answer is wrong/s);

    await project.decide('retry', '1', '--delegate', 'amp', '--note', 'Mind the case');
    expect(cloud.turns[1].prompt).toMatch(/Mind the case.*cursor's cloud.*Round 2: .*expired/s);
    expect(workBranches()).toHaveLength(2);

    await project.decide('retry', '1', '--delegate', 'scripted');
    expect(await project.status('1')).toMatchObject({ mode: 'local', link: null, status: 'merge-ready' });
    expect(project.prompt('builder', 2, '1')).toContain('All is well');
    expect(onRemote('diff', '--name-only', `main...${BRANCH}`)).toBe('answer.txt\ncursor.txt\nhere.txt');
  });

  test('stops the task that it leaves', async () => {
    const { project, cloud, build } = await withClouds(machine, 'cursor', {
      plan: [{ state: 'PONDERING' }],
      builder: [RIGHT],
    });
    await build();
    await project.decide('retry', '1', '--delegate', 'scripted');
    expect([(await project.status('1')).status, cloud.turns[0].state]).toEqual(['merge-ready', 'cancelled']);
  });

  test.each(['cursor', 'amp', 'claude', 'codex'])(
    'a task that %s no longer has is started afresh on the work so far',
    async (maker) => {
      const { project, cloud, build, onRemote } = await withClouds(machine, maker, {
        config: NO_FOLLOW_UPS,
        plan: [wrong(), right()],
      });
      await build();
      cloud.tasks[0].isArchived = true;
      await project.decide('retry', '1');
      expect([(await project.status('1')).status, cloud.tasks.length]).toEqual(['merge-ready', 2]);
      expect(onRemote('show', `${cloud.turns[1].start}:answer.txt`)).toBe('wrong 1');
    },
  );
});

test("a limit or an outage while Cursor's task runs only delays the looking", async () => {
  const { cloud, build } = await withClouds(machine, 'cursor', {
    config: { agent: { cursor: { price: { input: 10, cached_input: 1, output: 50 } } } },
  });
  cloud.pollFaults = [
    [502, {}],
    [429, { error: { code: 'rate_limit_exceeded' } }, { 'retry-after': '1' }],
  ];
  expect((await build()).json).toMatchObject({
    status: 'merge-ready',
    costUsd: 0.026,
    tokens: { input: 1100, cachedInput: 5000, output: 200 },
  });
  expect([cloud.pollFaults, cloud.turns.length]).toEqual([[], 1]);
});

test('a halt and the budget keep a task from starting', async () => {
  const { project, cloud, build } = await withClouds(machine, 'amp', {
    config: { budget: { per_story_usd: 1 } },
    plan: [wrong()],
  });
  expect(await build()).toMatchObject({ exitCode: 6, json: { status: 'waiting', costUsd: 1.5 } });
  await project.run(['cancel', '1']);
  await project.run(['halt']);
  const halted = await build();
  await project.decide('resume');
  expect([halted.exitCode, cloud.turns.length]).toEqual([4, 1]);
});

test("a maker's program gets its own key alone, runs outside the checkout, and no key outlasts the story", async () => {
  const own = freshMachine();
  const { project, github, cloud, build } = await withClouds(own, 'amp', {
    issue: { title: '--help $(touch pwned) rate limit' },
  });
  await build();
  const { env, cwd, args } = cloud.commands.find((command) => command.args.includes('-ox'));
  expect(args).toContain('--title=1: --help $(touch pwned) rate limit');
  expect([existsSync(join(cwd, 'pwned')), cwd.startsWith(project.path)]).toEqual([false, false]);
  const keys = [CURSOR_KEY, github.users.maintainer.token, project.env.AMP_API_KEY];
  expect(keys.map((key) => JSON.stringify(env).includes(key))).toEqual([false, false, true]);
  await project.decide('ship', '1');
  await expect.poll(() => keys.filter((key) => storedText(own, () => false).includes(key))).toEqual([]);
});

test("Cursor's own cause and cost of a failed run are kept", async () => {
  const { cloud, build } = await withClouds(machine, 'cursor', {
    plan: [{ state: 'error', said: 'The disk is full' }],
  });
  cloud.cost = { chargedCents: 42 };
  expect((await build()).json).toMatchObject({ costUsd: 0.42, reason: expect.stringContaining('The disk is full') });
});

test('a thread that Amp compacts is still at work, and one that is deleted is replaced', async () => {
  const { project, cloud, build, becomes } = await withClouds(machine, 'amp', {
    plan: [{ state: 'compacting' }, right()],
  });
  await build('--detach');
  await expect.poll(() => cloud.commands.filter(({ args }) => args[1] === 'export').length).toBeGreaterThan(1);
  cloud.tasks.length = 0;
  await becomes({ status: 'failed', reason: expect.stringContaining('deleted') });
  await project.decide('retry', '1');
  await becomes({ status: 'merge-ready' });
});

test('a Codex turn that is stopped elsewhere has failed, and one whose program dies is followed on its branch', async () => {
  const { project, cloud, build, becomes, hasTurns } = await withClouds(machine, 'codex', {
    plan: [{ state: 'cancelled' }, held(right())],
  });
  expect((await build()).json.reason).toContain('interrupted');
  await project.decide('retry', '1', '--detach');
  await hasTurns(2);
  await expect.poll(async () => (await project.run(['logs', '1'])).stdout).toContain('has the follow-up');
  cloud.end(cloud.turns[1], 'disconnected');
  await expect.poll(() => processesWith(cloud.url)).toBe(0);
  cloud.work();
  await becomes({ status: 'merge-ready' });
});
