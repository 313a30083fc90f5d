import { describe, expect, test } from 'vitest';
import { held, right, withClouds, wrong } from '../support/clouds.js';
import { engineProcesses, keeperOf, killAll } from '../support/engine.js';
import { BRANCH } from '../support/github.js';
import { useMachine } from '../support/project.js';

const machine = useMachine();

const MAKERS = [
  { maker: 'cursor', followsUp: true, cancels: true, finds: true, client: "Cursor's API v1" },
  { maker: 'amp', followsUp: true, cancels: true, finds: true, client: 'amp 0.0.1790142911-g7618fb' },
  { maker: 'claude', followsUp: true, cancels: false, finds: false, client: 'claude 2.1.358' },
  { maker: 'codex', followsUp: true, cancels: true, finds: false, client: 'codex 0.177.4' },
  { maker: 'older codex', followsUp: false, cancels: false, finds: false, client: 'codex 0.172.0' },
];

describe.each(MAKERS)('$maker', ({ maker, followsUp, cancels, finds, client }) => {
  const link = expect.stringMatching(/^https:\/\//);

  test('starts, takes a follow-up, and ships through one pull request', async () => {
    const { project, github, cloud, agent, build, onRemote, workBranches } = await withClouds(machine, maker, {
      plan: [{ files: { ...wrong().files, 'first.txt': 'kept\n' } }, right()],
    });
    const { exitCode, json } = await build();
    expect({ exitCode, json }).toMatchObject({
      exitCode: 0,
      json: { status: 'merge-ready', agent, mode: 'cloud', cycles: 1, branch: BRANCH, link },
    });
    expect([cloud.tasks.length, cloud.turns.length]).toEqual([followsUp ? 1 : 2, 2]);
    expect(cloud.turns[0].prompt).toContain('`answer.txt` says right');
    expect(cloud.turns[1].prompt).toContain('the answer is wrong');
    expect(github.world.pulls()).toHaveLength(1);
    expect((await project.run(['logs', '1'])).stdout).toContain(json.link);

    expect(await project.decide('ship', '1')).toMatchObject({ exitCode: 0 });
    expect(['answer.txt', 'first.txt'].map((file) => onRemote('show', `main:${file}`))).toEqual(['right 1', 'kept']);
    await expect.poll(workBranches).toEqual([]);
    expect(project.runs('builder', '1')).toEqual([]);
  });

  test('stops at the cap, with nothing published', async () => {
    const { github, cloud, build } = await withClouds(machine, maker, {
      plan: [wrong(1), wrong(2), wrong(3), right()],
    });
    expect(await build()).toMatchObject({ exitCode: 4, json: { status: 'capped', cycles: 2, pr: null, link } });
    expect(cloud.turns).toHaveLength(3);
    expect(github.world.tipOf(BRANCH)).toBeUndefined();
  });

  test('cancel stops the task, or says that it cannot, and the next hand-off has a new branch', async () => {
    const { project, cloud, build, becomes, workBranches } = await withClouds(machine, maker, {
      plan: [held(right()), right()],
    });
    await build('--detach');
    await becomes({ link });
    const { stdout } = await project.run(['cancel', '1']);
    expect(cloud.turns[0].state).toBe(cancels ? 'cancelled' : 'working');
    expect(/may still be running.*https:/.test(stdout)).toBe(!cancels);
    expect((await build()).json).toMatchObject({ status: 'merge-ready' });
    expect(new Set(cloud.turns.map(({ prompt }) => /cloud\/1-[\w-]+/.exec(prompt)[0])).size).toBe(2);
    await expect.poll(workBranches).toHaveLength(cancels ? 1 : 2);
  });

  test('a worker that is killed during the start makes no second task', async () => {
    const { cloud, build, hasTurns } = await withClouds(machine, maker);
    cloud.faults = ['stall'];
    await build('--detach');
    await hasTurns(1);
    process.kill(engineProcesses(machine).worker, 'SIGKILL');
    cloud.release();
    expect((await build()).json).toMatchObject({ status: 'merge-ready', link });
    expect(cloud.turns).toHaveLength(1);
  });

  test('when all of Handrail is killed during the start, the task is found, or a person is asked', async () => {
    const { project, cloud, build, hasTurns, becomes } = await withClouds(machine, maker, { plan: [held(right())] });
    cloud.faults = ['stall'];
    await build('--detach');
    await hasTurns(1);
    const { worker } = engineProcesses(machine);
    await killAll([keeperOf(worker), worker]);
    await project.run(['up']);
    await becomes(
      finds ? { status: 'working', link } : { status: 'failed', reason: expect.stringMatching(/not known whether/) },
    );
    expect(cloud.turns).toHaveLength(1);
  });

  test.each(['start', 'follow-up'])('a %s whose reply is lost is not sent again', async (message) => {
    const before = message === 'start' ? [] : [wrong()];
    const { project, cloud, build, becomes, hasTurns } = await withClouds(machine, maker, {
      plan: [...before, held(right())],
    });
    cloud.faults = [...before.map(() => undefined), 'lose'];
    await build('--detach');
    await hasTurns(before.length + 1);
    if (!finds) {
      await becomes({ status: 'failed' });
      const key = /message that holds (\S+)\./.exec((await project.status('1')).reason)[1];
      expect(cloud.turns.at(-1).prompt).toContain(key);
    }
    cloud.work();
    // A diff cannot be had without its task's id.
    if (maker !== 'older codex') {
      if (!finds) await project.decide('retry', '1');
      await becomes({ status: 'merge-ready' });
    }
    expect(cloud.turns).toHaveLength(before.length + 1);
  });

  test('a start that never arrived is sent again only when that is certain, or a person says so', async () => {
    const { project, cloud, build, becomes } = await withClouds(machine, maker);
    cloud.faults = ['drop'];
    expect((await build()).json.status).toBe(maker === 'cursor' ? 'merge-ready' : 'failed');
    if (maker !== 'cursor') {
      expect(cloud.turns).toEqual([]);
      await project.decide('retry', '1');
    }
    await becomes({ status: 'merge-ready' });
    expect(cloud.turns).toHaveLength(1);
  });

  test('a rate limit is waited out, and spends no cycle', async () => {
    const { cloud, build, workBranches } = await withClouds(machine, maker, { plan: [wrong(), right()] });
    cloud.faults = ['rate-limit', undefined, 'rate-limit'];
    expect((await build()).json).toMatchObject({ status: 'merge-ready', cycles: 1 });
    expect([cloud.faults, cloud.turns.length, workBranches().length]).toEqual([[], 2, followsUp ? 1 : 2]);
  });

  test('an answer that is not recognised names the version, and is no reason to start again', async () => {
    const { cloud, build } = await withClouds(machine, maker, { plan: [held(right())] });
    cloud.faults = ['gibberish'];
    // Amp's thread is found by its key, so there it is the status that is strange.
    if (maker === 'amp') cloud.plan = [{ state: 'PONDERING' }];
    expect((await build()).json).toMatchObject({
      status: 'failed',
      reason: expect.stringMatching(new RegExp(`does not recognise .* from ${client}`)),
    });
    expect(cloud.turns).toHaveLength(1);
  });

  // Claude Code gives no status.
  if (maker !== 'claude') {
    test('an unknown status goes to a person, and retry takes up the same task', async () => {
      const { project, cloud, build } = await withClouds(machine, maker, { plan: [{ state: 'PONDERING' }] });
      const { json } = await build();
      expect(json).toMatchObject({ status: 'failed', gate: { kind: 'stuck' }, link });
      expect(json.reason).toMatch(new RegExp(`from ${client}: .*PONDERING`));
      cloud.work(cloud.turns[0], right());
      await project.decide('retry', '1');
      expect(await project.status('1')).toMatchObject({ status: 'merge-ready' });
      expect(cloud.turns).toHaveLength(1);
    });

    test('a task that errors ends at the stuck gate with its link', async () => {
      const { cloud, build } = await withClouds(machine, maker, { plan: [{ state: 'error' }] });
      const { exitCode, json } = await build();
      expect({ exitCode, json }).toMatchObject({ exitCode: 4, json: { status: 'failed', cycles: 0, link } });
      expect(json.reason).toContain(json.link);
      expect(cloud.turns).toHaveLength(1);
    });
  }

  test('a task that finishes with nothing ends at the stuck gate with its link', async () => {
    const { cloud, build } = await withClouds(machine, maker, { plan: [{}] });
    const { json } = await build();
    expect(json).toMatchObject({
      status: 'failed',
      cycles: 0,
      reason: expect.stringContaining('finished with nothing'),
    });
    expect(json.reason).toContain(json.link);
    expect(cloud.turns).toHaveLength(1);
  });

  test('a task that never finishes ends at the stuck gate, and retry goes on', async () => {
    const { project, cloud, build } = await withClouds(machine, maker, {
      plan: [held(right()), right()],
      config: { cloud: { timeout: '1s' } },
    });
    const { json } = await build();
    expect(json).toMatchObject({ status: 'failed', reason: expect.stringContaining('did not finish in 1s'), link });
    expect(cloud.turns[0].state).toBe(cancels ? 'cancelled' : 'working');
    await project.decide('retry', '1');
    expect(await project.status('1')).toMatchObject({ status: 'merge-ready' });
    expect(cloud.turns).toHaveLength(2);
  });
});
