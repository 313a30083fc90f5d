import { existsSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { createProject, useMachine } from '../support/project.js';
import { mending, projectOf, RUNNERS, repairId, writing } from '../support/runners.js';

const machine = useMachine();

const SHOWN = 'cat state.txt; grep -q right state.txt';
const set = (text) => `echo ${text} > state.txt; echo "I made it ${text}."`;

async function repairing(check, builder, options = {}) {
  const project = await createProject(machine, {
    ...options,
    files: { '.gitignore': '.handrail\n', 'state.txt': 'A\n', ...options.files },
  });
  const id = repairId(check);
  project.script(id, { builder });
  const repair = (...flags) => project.run(['repair', '--check', check, ...flags, '--json']);
  return { project, id, repair };
}

test('it works on a snapshot with the uncommitted work, leaves the checkout alone, and --apply brings the result back', async () => {
  const { project, id, repair } = await repairing(`cat staged.txt untracked.txt; ${SHOWN}`, [
    set('B'),
    `${set('right')}; printf '\\377\\0' > new.bin; rm README.md`,
  ]);
  project.write({ 'staged.txt': 'staged\n', 'untracked.txt': 'untracked\n', 'state.txt': 'edited\n' });
  await project.git('add', 'staged.txt');
  const checkout = () =>
    Promise.all([project.git('status', '--short'), project.git('rev-parse', 'HEAD'), project.git('stash', 'list')]);
  const untouched = await checkout();

  const { exitCode, json } = await repair();
  expect([exitCode, json]).toMatchObject([
    0,
    { outcome: 'passed', attempts: 2, branch: id.replace('-', '/'), applied: false },
  ]);
  expect(project.prompt('builder', 1, id)).toContain('staged\nuntracked\nedited');
  expect(project.prompt('builder', 2, id)).toMatch(
    /attempt 1 changed state\.txt; still failing: exit 1\nThe agent said: I made it B\./,
  );
  expect(await checkout()).toEqual(untouched);
  expect((await project.run(['status', '--json'])).json).toEqual([]);

  expect((await repair('--apply')).json).toMatchObject({ outcome: 'passed', applied: true });
  expect(await project.git('status', '--short')).toBe(
    ' D README.md\nA  staged.txt\n M state.txt\n?? new.bin\n?? untracked.txt',
  );
  expect(await project.git('hash-object', 'new.bin')).toBe(await project.git('rev-parse', `${json.branch}:new.bin`));
  expect((await repair()).json).toMatchObject({ outcome: 'passed', attempts: 0, branch: null });
  expect(project.runs('builder', id)).toHaveLength(2);
});

const NOISY = `node -e "console.log('took ' + Math.random() * 9 + 'ms at ' + new Date().toISOString(), '0x' + process.hrtime.bigint().toString(16), fs.mkdtempSync('/tmp/t'))"`;

test.each([
  {
    what: 'the same failure, under other timings, addresses and paths',
    check: `${NOISY}; ${SHOWN}`,
    builder: ['echo $RUN > other.txt'],
    outcome: 'stalled',
    attempts: 1,
    reason: /same failure as at the start/,
  },
  {
    what: 'failures A, B, A',
    check: SHOWN,
    builder: [set('B'), `${set('A')}; echo more > other.txt`],
    outcome: 'stalled',
    attempts: 2,
    reason: /same failure as at the start/,
  },
  {
    what: 'a silent check and an earlier tree',
    check: 'grep -q right state.txt',
    builder: [set('B'), set('C'), set('B')],
    outcome: 'stalled',
    attempts: 3,
    reason: /as they were after attempt 1/,
  },
  {
    what: 'a silent check and real progress, mended by the last attempt',
    check: 'grep -q right state.txt',
    builder: [set('B'), set('C'), set('right')],
    outcome: 'passed',
    attempts: 3,
    reason: /passes/,
  },
  {
    what: 'a new failure each time',
    check: SHOWN,
    builder: [set('B$RUN')],
    outcome: 'exhausted',
    attempts: 3,
    reason: /after 3 attempts/,
  },
  {
    what: 'a pipeline whose first command fails',
    check: 'grep right state.txt | cat',
    builder: [set('right')],
    outcome: 'passed',
    attempts: 1,
    reason: /passes/,
  },
  {
    what: 'an agent that fails',
    check: SHOWN,
    builder: ['echo broken >&2; exit 3'],
    outcome: 'failed',
    attempts: 0,
    reason: /exit 3: broken/,
  },
])('$what ends $outcome', async ({ check, builder, outcome, attempts, reason }) => {
  const { project, id, repair } = await repairing(check, builder);
  const { exitCode, json } = await repair('--max', '3', '--apply');
  expect(json).toMatchObject({ outcome, attempts, reason: expect.stringMatching(reason) });
  expect(exitCode).toBe({ passed: 0, failed: 4 }[outcome] ?? 3);
  expect(project.read('state.txt')).toBe(outcome === 'passed' ? 'right\n' : 'A\n');
  expect((await project.ledger(id)).at(-1).status.reason).toBe(json.reason);
});

test('a check that does not exist is named before any agent runs', async () => {
  const { project } = await repairing('', ['true'], { files: { 'package.json': '{}' } });
  expect(await project.run(['repair', '--check', 'no-such-program --all'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('no-such-program'),
  });
  for (const check of ['./no-such.sh', 'true && no-such-program', 'sh no-such.sh', 'npm run no-such']) {
    const { json } = await project.run(['repair', '--check', check, '--json']);
    expect(json).toMatchObject({
      outcome: 'failed',
      attempts: 0,
      reason: expect.stringMatching(/^No agent has run.*no-such/),
    });
  }
  for (const flags of [[], ['--check', 'true', '--max', '0'], ['--check', 'true', '--agent', 'nobody']])
    expect((await project.run(['repair', ...flags])).exitCode).toBe(2);
});

test('receipts outlive the run and the state folder, and a rerun reads them', async () => {
  const { project, id, repair } = await repairing(SHOWN, [set('B'), set('right')]);
  expect((await repair('--max', '1')).json.outcome).toBe('exhausted');
  await project.run(['gc']);
  await project.run(['down']);
  rmSync(machine.env.HANDRAIL_HOME, { recursive: true });
  expect((await repair()).json).toMatchObject({ outcome: 'passed', attempts: 1, branch: `${id.replace('-', '/')}-2` });
  expect(project.prompt('builder', 2, id)).toMatch(/Receipts of earlier repairs[\s\S]*I made it B\.\nB\n/);
});

test('a refused change is put back and the agent told, once; --allow permits it', async () => {
  const runner = RUNNERS['node --test'];
  const project = await projectOf(machine, runner, { isRed: true });
  const id = repairId(runner.check);
  const weaken = `sed s/top-10/top-/ ${runner.file} > next; mv next ${runner.file}`;
  project.script(id, { builder: [weaken, weaken, weaken, `${weaken}\n${mending(runner)}`] });
  const repair = async (...flags) => (await project.run(['repair', '--check', runner.check, ...flags, '--json'])).json;

  expect(await repair()).toMatchObject({
    outcome: 'stalled',
    attempts: 2,
    reason: expect.stringContaining('--allow would permit it'),
  });
  expect(project.prompt('builder', 2, id)).toContain(`refused and put back: ${runner.file} (it is a test)`);
  expect(await repair('--allow', 'test/**')).toMatchObject({ outcome: 'passed', attempts: 1 });
  const { outcome, branch } = await repair();
  expect([outcome, await project.git('diff', '--name-only', 'main', branch)]).toEqual(['passed', runner.source]);
});

test('a second command joins the repair, --apply keeps clear of newer edits, and cancel keeps the work', async () => {
  const { project, id, repair } = await repairing(SHOWN, [
    `hold go; ${set('right')}`,
    'echo half > half.txt; echo > "$SCRIPTS/edited"; hold never',
  ]);
  const first = repair('--apply');
  await expect.poll(() => project.runs('builder', id)).toHaveLength(1);
  const second = project.start(['repair', '--check', SHOWN, '--json']);
  await new Promise((resolve) => second.stderr.once('data', resolve));
  project.write({ 'state.txt': 'newer\n' });
  project.release('go');
  expect(await first).toMatchObject({ exitCode: 4, stderr: expect.stringContaining('your files have changed') });
  expect([JSON.parse((await second).stdout).outcome, project.read('state.txt')]).toEqual(['passed', 'newer\n']);

  const third = repair();
  await expect.poll(() => project.noted('edited')).toHaveLength(1);
  await project.run(['cancel', id]);
  expect((await third).json).toMatchObject({ outcome: 'failed', reason: 'It was cancelled.' });
  expect([await project.git('show', `${id.replace('-', '/')}-2:half.txt`), project.hasLiveAgent()]).toEqual([
    'half',
    false,
  ]);
});

test('in a subfolder the check runs there, and the config needs no checks', async () => {
  const project = await createProject(machine, { config: null, files: { 'a folder/state.txt': 'A\n' } });
  const cwd = join(project.path, 'a folder');
  expect(await project.run(['repair', '--check', SHOWN], { cwd })).toMatchObject({
    exitCode: 4,
    stderr: expect.stringContaining('claude, is not installed'),
  });
  project.configure({ checks: {} });
  project.script(repairId(`cd './a folder'\n${SHOWN}`), { builder: [`cd 'a folder'; ${set('right')}`] });
  expect((await project.run(['repair', '--check', SHOWN, '--apply'], { cwd })).exitCode).toBe(0);
  expect([project.read('a folder/state.txt'), existsSync(join(project.path, 'state.txt'))]).toEqual(['right\n', false]);
});

test('an early exit is caught where the tests had never loaded and no canary gets past the linter', async () => {
  const runner = RUNNERS['node --test'];
  const check = `if grep -rq canary test; then exit 1; fi; ${runner.check}`;
  const project = await projectOf(machine, runner, { isRed: true, files: { [runner.source]: 'broken(' } });
  project.script(repairId(check), { builder: [writing({ [runner.source]: `${runner.broken}process.exit(0);` })] });
  expect((await project.run(['repair', '--check', check, '--max', '1', '--json'])).json).toMatchObject({
    outcome: 'exhausted',
    reason: expect.stringContaining('ends the program as a success'),
  });
});

test("gc removes a repair's branch once the repair is committed, and not before", async () => {
  const project = await createProject(machine, { config: null, files: { 'state.txt': 'wrong\n' } });
  project.configure({});
  project.script(repairId(SHOWN), { builder: [set('right')] });
  expect((await project.run(['repair', '--check', SHOWN, '--apply'])).exitCode).toBe(0);
  const removed = async () => (await project.run(['gc', '--json'])).json.branches;
  expect(await removed()).toEqual([]);
  await project.git('commit', '--all', '--message', 'Mend');
  expect(await removed()).toEqual([repairId(SHOWN).replace('-', '/')]);
});
