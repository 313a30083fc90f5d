import { cpSync, existsSync, readFileSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { stringify } from 'smol-toml';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { loopsOf } from '../support/loops.js';
import { writeFiles } from '../support/machine.js';
import { CHECK, createProject, freshMachine, RIGHT, UNCONTAINED, useMachine, WRONG } from '../support/project.js';
import { SmallMachine } from '../support/small-disks.js';

const machine = useMachine();

const NO_FOLLOW_UPS = { config: { review: { max_cycles: 0 } } };
const LOOP = { cron: '0 3 1 1 *', command: ['story', 'list'], agent: false };
const WAITS = 'touch "$SCRIPTS/waiting"; until [ -e "$SCRIPTS/go" ]; do sleep 0.05; done';
const waiting = (project) => expect.poll(() => existsSync(join(project.scripts, 'waiting'))).toBe(true);
const statusOf = (project, id) => expect.poll(() => project.status(id), { interval: 200 });
const deleteAll = (path) => rmSync(path, { recursive: true });

/** Starts the story, and returns once one of its runs `WAITS`. */
async function midRun(project, builder) {
  await project.story({ builder });
  await project.run(['build', 'task', '--detach']);
  await waiting(project);
}

async function atGate(project, builder = [RIGHT]) {
  await project.story({ builder });
  return (await project.build()).json;
}

function move(project) {
  renameSync(project.path, `${project.path} moved`);
  project.path += ' moved';
}

// Elsewhere there is no bubblewrap to make the disks.
describe.runIf(process.platform === 'linux')('a disk', () => {
  let small;
  beforeAll(() => {
    small = new SmallMachine();
    return small.boot();
  });
  afterAll(() => small.dispose());

  function fill(disk, leaving) {
    small.fill(disk, leaving);
    onTestFinished(() => small.free(disk));
  }
  const isFull = (next) =>
    expect.stringMatching(new RegExp(`The disk that holds .* is full\\.\\s+Free some[^]*${next}`));

  test('that fills under the state folder loses no output, exit or decision', async () => {
    const project = await createProject(small, UNCONTAINED);
    await midRun(project, [`${RIGHT}; ${WAITS}; seq 5000; echo '## What I proved'; echo all of it`]);
    const following = project.run(['build', 'task']);
    fill('state');
    project.release('go');
    expect(await following).toMatchObject({ exitCode: 4, stderr: isFull('handrail (status|build) task') });
    await expect.poll(project.hasLiveAgent).toBe(false);
    expect(await project.run(['status'])).toMatchObject({ exitCode: 0, stderr: isFull('') });
    small.free('state');
    await statusOf(project).toMatchObject({ status: 'merge-ready', cycles: 0 });

    small.fill('state');
    const refused = await project.decide('ship', 'task');
    expect(refused).toMatchObject({ exitCode: 4, screen: isFull('Then run: handrail ship task --yes') });
    expect(refused.screen).toContain('all of it');
    small.free('state');
    expect((await project.decide('ship', 'task')).exitCode).toBe(0);
    expect(project.runs('builder')).toHaveLength(1);
  });

  test('that is full fails no check and spends no cycle', async () => {
    const checks = { test: `${WAITS}; seq 5000 > built || { touch "$SCRIPTS/failed"; exit 1; }` };
    const project = await createProject(small, { config: { ...UNCONTAINED.config, checks } });
    await midRun(project, [RIGHT]);
    fill('state');
    project.release('go');
    await expect.poll(() => existsSync(join(project.scripts, 'failed'))).toBe(true);
    await project.run(['status']);
    small.free('state');
    await statusOf(project).toMatchObject({ status: 'merge-ready', cycles: 0, notes: [] });
    expect(project.runs('builder')).toHaveLength(1);
  });

  test('that fills under the repository holds the commit and the merge, which go on by themselves', async () => {
    const project = await createProject(small, UNCONTAINED);
    await midRun(project, [`${RIGHT}; ${WAITS}`]);
    fill('projects');
    project.release('go');
    expect(await project.build()).toMatchObject({ exitCode: 4, json: { status: 'waiting', reason: isFull('') } });
    small.free('projects');
    await statusOf(project).toMatchObject({ status: 'merge-ready' });

    small.fill('projects');
    expect(await project.decide('ship', 'task')).toMatchObject({ exitCode: 4, screen: isFull('handrail build task') });
    small.free('projects');
    await statusOf(project).toMatchObject({ status: 'shipped' });
    expect(await project.git('log', '--oneline')).toMatch(/^.*Write the answer\n.*Change$/);
    expect(project.runs('builder')).toHaveLength(1);
  });

  test('that has no room for a large change leaves the checkout as it was', async () => {
    const project = await createProject(small, UNCONTAINED);
    await atGate(project, [`${RIGHT}; head -c 20000000 /dev/zero > large`]);
    fill('projects', 18_000_000);
    expect(await project.decide('ship', 'task')).toMatchObject({
      exitCode: 4,
      screen: expect.stringContaining('no room'),
    });
    expect(await project.git('status', '--short')).not.toMatch(/large|answer/);
    await project.run(['cancel', 'task']);
    await project.run(['gc']);
  });

  test('that is read-only or full still answers, says what to run, and lets the engine stop', async () => {
    const project = await createProject(small, UNCONTAINED);
    await midRun(project, [`${RIGHT}; ${WAITS}`]);
    const chmod = (mode) => small.exec('chmod', ['-R', mode, small.env.HANDRAIL_HOME]);
    const refused = { exitCode: 4, stderr: expect.stringMatching(/is read-only\.\nMake it writable: chmod -R u\+w /) };
    await chmod('a-w');
    onTestFinished(() => chmod('u+w'));
    project.release('go');
    for (const command of [['status'], ['logs', 'task'], ['inbox']])
      expect(await project.run(command)).toMatchObject({ exitCode: 0 });
    expect(await project.run(['build', 'task'])).toMatchObject(refused);
    await chmod('u+w');
    await statusOf(project).toMatchObject({ status: 'merge-ready' });
    expect(project.runs('builder')).toHaveLength(1);

    fill('state');
    expect(await project.run(['down'])).toMatchObject({ exitCode: 0 });
    expect(await project.run(['up'])).toMatchObject({ exitCode: 4, stderr: isFull('Then run: handrail up') });
    small.free('state');
    await chmod('a-w');
    expect(await project.status()).toMatchObject({ status: 'merge-ready' });
    expect(await project.run(['cancel', 'task'])).toMatchObject(refused);
  });
});

describe('a worktree', () => {
  test('that is deleted under an agent is made and set up again', async () => {
    const project = await createProject(machine, { config: { worktree: { setup: 'mkdir -p node_modules' } } });
    await midRun(project, [WAITS, `test -d node_modules && ${RIGHT}`]);
    await statusOf(project).toMatchObject({ worktree: expect.any(String) });
    deleteAll(dirname((await project.status()).worktree));
    expect((await project.build()).json).toMatchObject({ status: 'merge-ready', cycles: 0 });
    expect(project.hasLiveAgent()).toBe(false);
  });

  test('that is deleted between its set-up and its agent is set up again', async () => {
    const config = { worktree: { setup: 'mkdir -p node_modules' }, budget: { runs_per_day: 0 } };
    const project = await createProject(machine, { config });
    const { worktree, status } = await atGate(project, [`test -d node_modules && ${RIGHT}`]);
    expect([status, existsSync(join(worktree, 'node_modules'))]).toEqual(['waiting', true]);
    deleteAll(worktree);
    project.configure({ worktree: config.worktree });
    await project.decide('retry', 'task');
    expect(await project.status()).toMatchObject({ status: 'merge-ready', cycles: 0 });
  });

  test('that is deleted under a check does not let it pass', async () => {
    const checks = { test: `pwd > "$SCRIPTS/where"; ${WAITS}; ${CHECK}` };
    const project = await createProject(machine, { config: { ...NO_FOLLOW_UPS.config, checks } });
    await midRun(project, [WRONG]);
    deleteAll(project.noted('where')[0]);
    project.release('go');
    expect((await project.build()).json.status).toBe('capped');
  });

  test('keeps its edits though git has forgotten it and its branch, and frees that branch once deleted', async () => {
    const project = await createProject(machine);
    await midRun(project, [`${RIGHT}; ${WAITS}`]);
    deleteAll(join(project.path, '.git/worktrees'));
    await project.git('branch', '-D', 'story/task');
    project.release('go');
    const { json } = await project.build();
    expect(json).toMatchObject({ status: 'merge-ready', cycles: 0 });

    deleteAll(json.worktree);
    await project.run(['cancel', 'task']);
    await project.git('switch', 'story/task');
    expect(project.read('answer.txt')).toBe('right 1\n');
  });
});

describe('a branch', () => {
  test('that is moved under an agent is not undone by its commit, and ships though it is deleted', async () => {
    const project = await createProject(machine);
    await midRun(project, [`${RIGHT}; ${WAITS}`]);
    await project.commit({ 'newer.txt': 'newer' });
    await project.git('update-ref', 'refs/heads/story/task', 'main');
    project.release('go');
    await project.build();
    expect(await project.git('diff', '--name-only', 'main', 'story/task')).toBe('answer.txt');

    await project.git('update-ref', '-d', 'refs/heads/story/task');
    expect((await project.decide('ship', 'task')).exitCode).toBe(0);
  });

  test('that was the base, and is deleted or rewritten, is named with the command that mends it', async () => {
    const project = await createProject(machine);
    await midRun(project, [`${RIGHT}; ${WAITS}`]);
    await project.git('branch', '--move', 'main', 'trunk');
    project.release('go');
    const { reason } = (await project.build()).json;
    const [, command] = /^The base branch, main, no longer exists\.\n.* run: git (.*)$/.exec(reason);
    expect((await project.decide('retry', 'task')).screen).toContain(command);
    await project.git(...command.split(' '));
    expect((await project.decide('retry', 'task')).exitCode).toBe(0);
    expect(project.runs('builder')).toHaveLength(1);

    await project.git('branch', '--force', 'main', await project.git('commit-tree', '-m', 'Anew', 'main^{tree}'));
    await project.decide('ship', 'task');
    const [, rebase] = /shares no history.*\nRun: (.*) && handrail retry task --mine/.exec(
      (await project.status()).reason,
    );
    await machine.exec('sh', ['-c', rebase]);
    expect((await project.decide('retry', 'task', '--mine')).exitCode).toBe(0);
  });
});

describe('a repository', () => {
  test('that moves takes its running story, its loops and what is hidden along', async () => {
    const checks = {
      test: 'cd "$(git rev-parse --git-common-dir)/.."; cat README.md .env private > "$SCRIPTS/read" || :',
    };
    const project = await createProject(machine, { config: { checks, sandbox: { hidden: ['private'] } } });
    const loops = loopsOf(project);
    project.write({ '.env': 'KEY=1\n', private: 'mine\n' });
    loops.write({ tidy: LOOP });
    await loops.apply();
    await midRun(project, [`${RIGHT}; ${WAITS}`]);
    move(project);
    project.release('go');

    expect((await project.build()).json).toMatchObject({ status: 'merge-ready', branch: 'story/task' });
    expect(project.runs('builder')).toHaveLength(1);
    expect(project.noted('read')).toEqual(['A project.']);
    expect(await loops.states()).toEqual({ tidy: 'active' });
    expect((await loops.run('tidy')).exitCode).toBe(0);
  });

  test("that moves keeps a person's edits at a gate, and shares nothing with a copy or a successor", async () => {
    const project = await createProject(machine, NO_FOLLOW_UPS);
    const { worktree } = await atGate(project, [WRONG]);
    writeFiles(worktree, { 'answer.txt': 'right by hand' });
    const first = project.path;
    cpSync(first, `${first} copy`, { recursive: true });
    expect((await project.run(['status', 'task', '--json'], { cwd: `${first} copy` })).json.gate).toBeNull();
    move(project);
    await machine.exec('git', ['init', first]);
    expect((await project.run(['status', '--json'], { cwd: first })).json).toEqual([]);

    expect((await project.run(['inbox'])).stdout).toContain('has moved');
    expect(await project.git('-C', worktree, 'status', '--short')).toBe(' M answer.txt');
    await project.decide('retry', 'task', '--mine');
    await project.decide('ship', 'task');
    expect(project.read('answer.txt')).toBe('right by hand');
  });

  test('that is replaced by a new clone is ended by gc, which leaves that clone alone', async () => {
    const project = await createProject(machine, NO_FOLLOW_UPS);
    const origin = join(machine.folder('origin'), 'a.git');
    await project.git('clone', '--bare', '.', origin);
    const { worktree } = await atGate(project, ['exit 1', RIGHT]);
    writeFiles(worktree, { 'abandoned.txt': 'old' });
    const settings = project.read('.git/config');
    deleteAll(project.path);
    await machine.exec('git', ['clone', origin, project.path]);
    project.write({ '.git/config': settings });
    expect((await atGate(project, [RIGHT])).status).toBe('merge-ready');
    const before = await project.git('rev-parse', 'story/task');

    const gc = project.terminal(['gc']);
    await expect.poll(gc.screen).toContain('deleted');
    gc.type('y');
    expect((await gc.exited).screen).toContain('Kept');
    expect(await project.git('rev-parse', 'story/task')).toBe(before);
    expect((await project.ledger()).map(({ type }) => type)).not.toContain('end');
  });

  test('that is deleted holds its story, and gc ends that and its loops and keeps the files', async () => {
    const project = await createProject(machine);
    project.write({ 'loops/nightly.toml': stringify(LOOP) });
    await project.decide('loops', 'apply');
    await midRun(project, [`${RIGHT}; ${WAITS}`]);
    const gone = project.path;
    deleteAll(gone);
    project.path = machine.folder('elsewhere');
    project.release('go');
    expect((await project.run(['doctor'])).stdout).toContain(`${gone} is gone, and has 1 unfinished story and 1 loop`);

    const gc = project.terminal(['gc']);
    await expect.poll(gc.screen).toContain('deleted');
    gc.type('y');
    const [, kept] = /Kept work that did not ship: (.*)/.exec((await gc.exited).screen);
    expect(readFileSync(join(kept, 'answer.txt'), 'utf8')).toBe('right 1\n');
    expect(await machine.temporal('schedule', 'list')).not.toContain('nightly');
  });
});

test('cancel says that a cluster is down, and takes effect when it is back', async () => {
  const { address, serverPid } = (await machine.run(['up', '--json'])).json;
  const member = freshMachine();
  member.env.TEMPORAL_ADDRESS = address;
  const project = await createProject(member);
  await midRun(project, [WAITS]);
  process.kill(serverPid, 'SIGSTOP');
  const stopped = async () => {
    const result = await project.run(['cancel', 'task']);
    return { ...result, hasLiveAgent: project.hasLiveAgent() };
  };
  expect(await stopped().finally(() => process.kill(serverPid, 'SIGCONT'))).toMatchObject({
    exitCode: 5,
    stderr: expect.stringMatching(/does not answer\.\nThe cancellation is recorded/),
    hasLiveAgent: false,
  });
  await statusOf(project).toMatchObject({ status: 'cancelled' });
});
