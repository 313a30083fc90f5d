import { describe, expect, test } from 'vitest';
import { withChat } from '../support/chat.js';
import { DECISION, DECISIONS, GREEN, personAt, planned, ROLES, red } from '../support/gated.js';
import { BRANCH, onGitHub } from '../support/github.js';
import { PAGING } from '../support/loops.js';
import { createProject, fix, MERGE, RIGHT, UNCONTAINED, useMachine, verdict, WRONG } from '../support/project.js';

const machine = useMachine();
const at = (kind) => ({ gate: { kind } });

async function gated({ config, files = DECISIONS, flags = [], ...roles } = {}) {
  const project = await createProject(machine, { config, files });
  await project.story({ ...ROLES, ...roles });
  const first = await project.run(['build', 'task', '--gated', '--json', ...flags]);
  const approve = async (...more) => {
    const { screen } = await project.decide('approve', 'task', ...more);
    return { ...(await project.status()), screen };
  };
  return { project, first, approve };
}

test('a plan is rewritten, approved and built, and nothing reaches GitHub before the push gate', async () => {
  const { project, onRemote, count } = await onGitHub(machine, {
    config: { agents: { reviewer: 'other' } },
    files: DECISIONS,
    'plan-author': [planned('Guess.'), planned('Think.')],
    'tech-lead': [GREEN, verdict({ signal: 'amber', concerns: ['It is close to a text file.'] }), GREEN],
    builder: [WRONG, RIGHT],
    reviewer: [fix('Louder.'), MERGE],
  });
  const pushed = () => onRemote('for-each-ref', '--format=%(objectname)', `refs/heads/${BRANCH}`);
  expect(await project.run(['build', '1', '--gated', '--json'])).toMatchObject({ exitCode: 4, json: at('plan') });
  expect((await project.run(['approve', '1', '--yes'])).exitCode).toBe(4);
  expect((await project.decide('ship', '1')).exitCode).toBe(4);
  const { screen } = await project.decide('reject', '1', '--note', 'Do not guess.');
  expect(screen).toMatch(/Think\.[\s\S]*amber\s+It is close to a text file/);
  expect(project.prompt('plan-author', 2, '1')).toMatch(/Do not guess\.[\s\S]*Guess\./);
  expect(project.runs('builder', '1')).toEqual([]);

  await project.decide('approve', '1');
  const first = await project.status('1');
  expect([first, pushed()]).toMatchObject([{ ...at('push'), cycles: 1 }, '']);
  expect(project.prompt('builder', 1, '1')).toMatch(/Think\.\s+Checkpoints:\n1\. The file is there/);
  expect(project.prompt('tech-lead', 3, '1')).toMatch(/Answers live in the database[\s\S]*\+right 2/);
  expect(count('pulls/create')).toBe(0);

  // The follow-up is a new head, which the first approval does not cover.
  await project.decide('approve', '1');
  const second = await project.status('1');
  expect([second, pushed()]).toMatchObject([{ ...at('push'), cycles: 2 }, first.head]);
  await project.decide('approve', '1');
  expect([await project.status('1'), pushed()]).toMatchObject([at('ship'), second.head]);
  expect((await project.ledger('1')).filter(({ type }) => type === 'plan')).toMatchObject([
    { plan: { approach: 'Think.' } },
  ]);
});

describe('decisions', () => {
  const draft = '# 2. Text files are fine\n\nThey are simpler.';
  const path = 'docs/adr/0002-text-files-are-fine.md';

  test('a red plan pauses until a person supersedes, and their exact text ships whatever the builder does', async () => {
    const { project, first, approve } = await gated({
      'tech-lead': [red(draft), GREEN],
      builder: [`${RIGHT}; echo ${path} > .gitignore`, `rm .gitignore; echo "Anything goes" > ${path}`],
    });
    expect(first.json).toMatchObject({ ...at('plan'), reason: `Paused: the plan contradicts ${DECISION}.` });
    expect((await approve()).screen).toContain('handrail approve task --supersede');
    await project.decide('retry', 'task');
    expect([(await project.status()).reason, project.runs('tech-lead')]).toEqual([first.json.reason, ['run']]);

    const declined = personAt(project.terminal(['approve', 'task', '--supersede', '--yes']));
    await declined.answers('Record exactly this', 'n');
    expect((await declined.exited).screen).toContain(`${path}:\n\n${draft}`);
    expect((await project.status()).reason).toBe(first.json.reason);

    const adopted = personAt(project.terminal(['approve', 'task', '--supersede']));
    await adopted.answers('Record exactly this', 'y');
    await adopted.exited;
    expect(await project.status()).toMatchObject({ ...at('plan'), reason: expect.stringContaining('concerns') });
    expect(project.runs('builder')).toEqual([]);
    expect(await approve()).toMatchObject(at('push'));
    expect(project.prompt('tech-lead', 2)).not.toContain('Answers live in the database');
    await approve();
    expect(await approve()).toMatchObject({ status: 'shipped' });
    expect(project.read(path)).toBe(`${draft}\n\nSupersedes: ${DECISION}\n`);
  });

  test("a red diff is superseded by a person's own file, and a builder's record is sent back", async () => {
    const { project, approve } = await gated({
      'tech-lead': [GREEN, red(), GREEN],
      builder: [`${RIGHT}; echo "# Mine" > docs/adr/0002-mine.md`, 'rm docs/adr/0002-mine.md'],
    });
    expect(await approve()).toMatchObject({ ...at('push'), cycles: 1, reason: expect.stringContaining('Paused') });
    expect(project.prompt('builder', 2)).toContain('Only a person writes or changes a decision record');
    await project.commit({ 'other.txt': 'Other.\n' });
    await project.decide('retry', 'task');
    expect(project.runs('tech-lead')).toHaveLength(2);
    expect((await approve('--supersede')).screen).toContain('The tech lead drafted no record.');
    project.write({ 'mine.md': `\ufeff${draft.replaceAll('\n', '\r\n')}` });
    expect(await approve('--supersede', 'mine.md')).toMatchObject({
      ...at('push'),
      reason: 'The change waits for your approval.',
    });
    expect(await project.git('show', `story/task:${path}`)).toBe(`${draft}\n\nSupersedes: ${DECISION}`);
    expect(project.runs('builder')).toHaveLength(2);
  });

  test("a person's pushed edit to an approved record is kept", async () => {
    const { project, github, becomes } = await onGitHub(machine, {
      files: DECISIONS,
      ...ROLES,
      'tech-lead': [red(), GREEN],
    });
    project.write({ 'mine.md': draft });
    await project.run(['build', '1', '--gated']);
    for (const flags of [['--supersede', 'mine.md'], [], []]) await project.decide('approve', '1', ...flags);
    github.push({ branch: BRANCH, files: { [path]: '# 2. In my words\n' } });
    await becomes(at('push'));
    expect(await project.git('show', `${BRANCH}:${path}`)).toBe('# 2. In my words');
  });

  test.each([
    ['a binary file', { files: { [DECISION]: '\0\0\0' } }, DECISIONS],
    ['a missing folder', { config: { gated: { decisions: 'choices' } } }, { 'choices/one.md': '# One\n' }],
  ])('%s is a pause, until it is mended', async (_, options, mended) => {
    const { project, first, approve } = await gated(options);
    expect(first.json.reason).toContain('cannot be read');
    expect(await approve()).toMatchObject({ reason: first.json.reason });
    await project.commit(mended);
    await project.decide('retry', 'task');
    expect([project.runs('plan-author'), project.runs('tech-lead'), project.runs('builder')]).toEqual([
      ['run'],
      ['run'],
      [],
    ]);
    expect(await approve()).toMatchObject(at('push'));
  });
});

test.each([
  ['writes a file', { ...UNCONTAINED, 'plan-author': [...Array(2).fill(`touch scribble; ${planned()}`), planned()] }],
  [
    'has no evidence',
    { 'plan-author': [...Array(2).fill(verdict({ approach: 'Go.', checkpoints: ['Done'], evidence: [] })), planned()] },
  ],
  ['gets no reading', { 'tech-lead': ['exit 1', GREEN] }],
])('a plan that %s is stuck, and approving there builds nothing', async (_, roles) => {
  const { project, first, approve } = await gated(roles);
  expect(first.json).toMatchObject(at('stuck'));
  expect((await project.decide('retry', 'task', '--mine')).screen).toContain('no approved plan');
  expect(await approve()).toMatchObject(at('plan'));
  expect(project.runs('builder')).toEqual([]);
});

test('a story that is made Ready again needs a new plan', async () => {
  const { project, approve } = await gated();
  await approve();
  await project.story({ text: '# Another answer\n\n## Acceptance criteria\n- `answer.txt` says right twice\n' });
  await project.decide('retry', 'task');
  expect([await project.status(), project.runs('builder')]).toMatchObject([at('plan'), ['run']]);
  expect([await approve(), project.runs('builder')]).toMatchObject([at('push'), ['run', 'run']]);
});

test('a script that cancels and builds again meets the gates again', async () => {
  const { project } = await gated();
  await project.run(['cancel', 'task']);
  expect([(await project.build()).json, project.runs('builder')]).toMatchObject([at('plan'), []]);
});

test("neither a conflict nor a person's push reopens a gate of the chain", async () => {
  const { project, github, becomes } = await onGitHub(machine, ROLES);
  const lookedAgain = async () => {
    const { gate } = await project.status('1');
    for (let looks = 0; looks < 2; looks++) await project.run(['sync']);
    expect((await project.status('1')).gate).toEqual(gate);
  };
  await project.run(['build', '1', '--gated']);
  for (const _gate of ['plan', 'push']) await project.decide('approve', '1');
  github.push({ branch: 'main', files: { 'answer.txt': 'right on main\n' } });
  await becomes(at('push'));
  await lookedAgain();
  expect(project.runs('builder', '1')).toHaveLength(2);
  await project.decide('approve', '1');
  await becomes(at('ship'));

  github.world.issue(1).body += '- It ends in 1 line feed\n';
  await project.run(['story', 'ready', '1']);
  await project.decide('retry', '1');
  await becomes(at('plan'));
  github.push({ branch: BRANCH, files: { 'theirs.txt': 'Theirs.\n' } });
  await lookedAgain();
});

test('a gate that times out holds, says so, and pages once more', async () => {
  const { project, approve } = await gated({ config: { ...PAGING, gated: { gate_timeout: '300ms' } } });
  await expect
    .poll(() => project.status())
    .toMatchObject({ ...at('plan'), notes: ['Its gate has timed out. It holds until you decide.'] });
  await expect.poll(() => project.noted('pages')).toEqual(['task waiting', 'task waiting']);
  expect(project.runs('builder')).toEqual([]);
  expect(await approve()).toMatchObject(at('push'));
});

test('a second opinion is asked for only at the push gate, and only advises', async () => {
  const { project, approve } = await gated({ reviewer: [fix('Too quiet.'), 'exit 1'] });
  const ask = (agent = 'other') => project.run(['opinion', 'task', '--agent', agent]);
  expect((await ask()).stderr).toContain('is for the push gate');
  await approve();
  expect(project.runs('reviewer')).toEqual([]);
  expect((await ask('scripted')).stderr).toContain('needs another agent');
  expect((await ask()).stdout).toMatch(/second opinion from other \(advice only\)[\s\S]*Too quiet/);
  await ask();
  expect(await approve()).toMatchObject({ ...at('ship'), cycles: 0 });
});

test('with no decisions nobody is asked to read them, and Forge is gated too', async () => {
  const { project, first, approve } = await gated({ files: {}, flags: ['--pipeline', 'forge'], planner: ['exit 1'] });
  expect([first.json, project.runs('tech-lead'), project.runs('planner')]).toMatchObject([at('plan'), [], []]);
  await approve();
  expect(project.prompt('planner', 1)).toContain('Write it by hand.');
});

test('a cloud, and a story under way without gates, are refused', async () => {
  const project = await createProject(machine);
  await project.story(ROLES);
  expect(await project.run(['build', 'task', '--gated', '--delegate', 'cursor'])).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('runs only on this machine'),
  });
  await project.build();
  expect((await project.run(['build', 'task', '--gated'])).stderr).toContain('already under way without gates');
});

test('inbox on a terminal shows each plan or diff, and takes the decision', async () => {
  const { project, approve } = await gated();
  await approve();
  await project.story({ id: 'second', ...ROLES, 'plan-author': [planned('Guess.'), planned('Think.')] });
  await project.run(['build', 'second', '--gated']);

  const person = personAt(project.terminal(['inbox']));
  await person.picks('Read one, and decide?', 'task, at the push gate');
  await person.picks('task waits at the push gate.', 'Read the diff');
  await person.sees('+right 1');
  await person.picks('task waits at the push gate.', 'Approve');
  await person.answers('go on toward shipping?', 'y');
  await person.picks('Read one, and decide?', 'second, at the plan gate');
  await person.sees('Guess.');
  await person.picks('second waits at the plan gate.', 'Reject');
  await person.answers('What should change?', 'Do not guess.\r');
  await person.picks('Read one, and decide?', 'Not now');
  expect((await person.exited).exitCode).toBe(0);
  await expect.poll(() => project.status()).toMatchObject(at('ship'));
  await expect.poll(() => project.status('second')).toMatchObject(at('plan'));
  expect(project.prompt('plan-author', 2, 'second')).toContain('Do not guess.');
});

test('a gated chat edits only after the plan gate, and pushes only what passed the push gate', async () => {
  const project = withChat(await createProject(machine, { files: DECISIONS }));
  await project.story({ ...ROLES, files: ['answer.txt'] });
  const push = async () => (await project.run(['guard', 'push'])).stderr;
  expect((await project.run(['story', 'activate', 'task', '--gated', '--json'])).json.stage).toBe('plan gate');
  expect(await project.edit('answer.txt')).toBe(2);
  await project.run(['cancel', 'task']);
  expect((await project.run(['story', 'activate', 'task', '--json'])).json.stage).toBe('plan gate');
  await project.decide('approve', 'task');
  expect(await project.edit('answer.txt')).toBe(0);
  expect((await project.brief()).plan).toEqual([{ step: 1, text: 'The file is there', done: false }]);

  await project.git('switch', '-c', 'mine');
  const commit = async (text) => {
    project.write({ 'answer.txt': text });
    await project.git('add', 'answer.txt');
    await project.git('commit', '-m', 'Answer');
    expect((await project.run(['story', 'check'])).exitCode).toBe(0);
  };
  await commit('right\n');
  const { json } = await project.advance();
  expect([json, await push()]).toMatchObject([at('push'), expect.stringContaining('no person has approved it')]);
  await commit('right again\n');
  const newer = (await project.advance()).json;
  expect([newer.gate.kind, newer.head === json.head]).toEqual(['push', false]);
  await project.decide('approve', 'task');
  expect(await push()).toBe('');
  await commit('right once more\n');
  expect(await push()).toContain('no person has approved it');
});
