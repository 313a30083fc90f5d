import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { DECISION, DECISIONS, GREEN, personAt, RANK_ALL, ROLES, red } from '../support/gated.js';
import { onGitHub, PR } from '../support/github.js';
import { loopsOf, PAGING } from '../support/loops.js';
import { createProject, freshMachine, RIGHT, useMachine, verdict, WRONG } from '../support/project.js';

const machine = useMachine();
const WHICH = 'Which goes into the gated chain?';
const DRAFT = verdict({ title: 'Answer', criteria: ['`answer.txt` says right'], questions: [] });
const pointers = (...lines) => ({ '.handrail/open-questions.md': `${lines.join('\n')}\n` });

async function withRanker(project, ranker = [RANK_ALL]) {
  project.script('goal', { ranker, drafter: [DRAFT] });
  project.script('answer', ROLES);
  return Object.assign(project, {
    next: () => project.run(['next', '--json']),
    attend: () => personAt(project.terminal(['next'])),
    rankings: () => project.runs('ranker', 'goal').length,
  });
}
const offered = async (project) =>
  (await project.next()).json.candidates.map(({ signal }) => signal.replace(/:[\da-f]{8}$/, ''));

async function approves(person, story, gate, question, label = 'Approve') {
  await person.picks(`${story} waits at the ${gate} gate.`, label);
  await person.answers(question, 'y');
}

test('a person picks, approves the plan, approves the push and ships, and it orients again', async () => {
  const { project, pull, onRemote } = await onGitHub(machine, { files: DECISIONS });
  await withRanker(project);
  const brief = '  Say "right", $(not wrong).\n\n```sh\ncat answer.txt\n```\n\n## Files\n\tünï — code  \n';
  project.write({ 'notes/brief.md': brief, ...pointers('BRIEF: notes/brief.md', 'RESUME: Tidy up') });

  const person = project.attend();
  await person.picks(WHICH, 'Say "right"');
  await person.answers('Build it to these criteria?', 'y');
  await approves(person, 'answer', 'plan', 'Build it to this plan?');
  await person.sees('answer: waiting');
  expect(onRemote('for-each-ref', 'refs/heads/story')).toBe('');
  await approves(person, 'answer', 'push', 'to origin?');
  await approves(person, 'answer', 'ship', 'onto main', 'Ship');
  await person.sees('answer has shipped.');
  await person.sees('is ranking 1 signal');
  await person.picks(WHICH, 'None of these');
  expect(await person.exited).toMatchObject({ exitCode: 0, screen: expect.stringContaining('Nothing was started.') });

  expect([pull(PR).state, onRemote('show', 'main:answer.txt')]).toEqual(['closed', 'right 1']);
  for (const role of ['plan-author', 'builder']) expect(project.prompt(role, 1, 'answer')).toContain(brief);
});

test('a scheduled run parks and pages, the engine restarts, and the set is resumed', { timeout: 150_000 }, async () => {
  const project = await withRanker(await createProject(freshMachine(), { config: PAGING }));
  await project.story(ROLES);
  await project.run(['loops', 'init', '--enable', 'morning']);
  project.write({
    'loops/morning.toml': project.read('loops/morning.toml').replace(/^cron = .*/m, 'cron = "* * * * *"'),
  });
  const loops = loopsOf(project);
  await loops.apply();
  expect(await loops.ran('morning', 1, 90_000)).toMatchObject([{ trigger: 'schedule', outcome: 'done' }]);
  expect((await loops.run('morning')).json).toMatchObject({ outcome: 'done' });
  await project.run(['loops', 'pause', 'morning']);
  await expect.poll(() => project.noted('pages')).toEqual(['next waiting']);
  expect((await project.run(['inbox'])).stdout).toContain('To pick one: handrail next');

  await project.run(['down']);
  const person = project.attend();
  await person.sees('These were parked');
  await person.picks(WHICH, 'task: Write the answer');
  await person.picks('task waits at the plan gate.', 'Leave it waiting');
  expect([(await person.exited).exitCode, project.rankings(), project.runs('builder')]).toEqual([4, 1, []]);
  expect(await project.next()).toMatchObject({ exitCode: 4, json: { outcome: 'waiting', story: 'task' } });
  expect([project.rankings(), project.noted('pages')[0]]).toEqual([1, 'next waiting']);
});

test('with no signal it calls no model, parks nothing and pages nobody', async () => {
  const project = await withRanker(await createProject(machine, { config: PAGING, files: DECISIONS }));
  expect(await project.next()).toMatchObject({ exitCode: 0, json: { outcome: 'nothing', candidates: [] } });
  expect((await project.attend().exited).screen).toContain('There is nothing to do next.');
  expect([project.rankings(), project.noted('pages')]).toEqual([0, []]);
});

test('candidates that cite nothing are dropped, up to the ceiling on idle rounds', async () => {
  const project = await withRanker(await createProject(machine), [
    verdict({ candidates: [{ signal: 'hunch', reason: 'Why not' }] }),
  ]);
  await project.story(ROLES);
  await project.next();
  expect([(await project.next()).json.outcome, project.rankings()]).toEqual(['nothing', 2]);
});

test('one candidate is not picked by Enter, and its decisions are listed plain', async () => {
  const candidates = [{ signal: 'ready:task', reason: 'It is Ready', decisions: [DECISION, 'made/up.md'] }];
  const project = await withRanker(await createProject(machine, { files: DECISIONS }), [verdict({ candidates })]);
  await project.story(ROLES);
  const person = project.attend();
  await person.answers(WHICH, '\r');
  expect((await person.exited).screen).toContain(`Related decisions: ${DECISION}\n`);
  expect(await project.status()).toMatchObject({ status: 'ready' });
});

test('stuck work, cancelled work, a red base and news are signals, and stuck work goes on with a plan', async () => {
  const project = await withRanker(
    await createProject(machine, { config: { review: { max_cycles: 0 }, next: { max_chains: 1 } } }),
  );
  await project.next();
  await project.story({ ...ROLES, builder: [WRONG, RIGHT] });
  await project.story({ id: 'dropped', builder: ['echo half > half.txt'] });
  await project.run(['build', 'task', 'dropped']);
  await project.run(['cancel', 'dropped']);
  await project.commit({ 'news.txt': 'New.\n' });
  await project.next();
  expect(project.prompt('ranker', 1, 'goal')).toMatch(
    /^(?=[\s\S]*^stuck:task)(?=[\s\S]*^half-done:dropped)[\s\S]*^changes/m,
  );

  const person = project.attend();
  await person.picks(WHICH, 'task: Write the answer (stuck');
  await person.answers('with a plan first?', 'y');
  await approves(person, 'task', 'plan', 'Build it to this plan?');
  await approves(person, 'task', 'push', 'toward shipping?');
  await approves(person, 'task', 'ship', 'onto main', 'Ship');
  expect((await person.exited).screen).toContain('[next] max_chains');

  await project.commit({ 'answer.txt': 'wrong\n' });
  await project.run(['doctor', '--checks']);
  expect(await offered(project)).toContain('red-base');
});

test('criteria that were declined are asked about again, and an anchor that moves meanwhile starts nothing', async () => {
  const project = await withRanker(await createProject(machine));
  await project.git('switch', '-c', 'half');
  await project.commit({ 'half.txt': 'Half.\n' });
  await project.git('switch', 'main');
  project.write(pointers(`RESUME: Finish (half@${await project.git('rev-parse', 'half')})`));
  const first = project.attend();
  await first.picks(WHICH, 'Finish');
  await first.answers('Build it to these criteria?', 'n');
  await first.exited;

  const second = project.attend();
  await second.picks(WHICH, 'Finish');
  await second.sees('Build it to these criteria?');
  await project.git('branch', '-D', 'half');
  second.type('y');
  expect((await second.exited).screen).toContain('Nothing was started, since the branch half is gone.');
});

test('cancelled work goes on from its branch, with the record that was approved for it', async () => {
  const project = await withRanker(await createProject(machine, { files: DECISIONS }));
  await project.story({ ...ROLES, 'tech-lead': [red(), GREEN], builder: ['echo half > half.txt', RIGHT] });
  project.write({ 'mine.md': '# Files are fine\n' });
  await project.run(['build', 'task', '--gated']);
  await project.decide('approve', 'task', '--supersede', 'mine.md');
  await project.decide('approve', 'task');
  await project.run(['cancel', 'task']);
  const person = project.attend();
  await person.picks(WHICH, 'cancelled, with work');
  await approves(person, 'task', 'plan', 'Build it to this plan?');
  await person.picks('task waits at the push gate.', 'Leave it waiting');
  expect((await person.exited).screen.match(/decided: approve/g)).toHaveLength(1);
  expect(await project.git('diff', '--name-only', 'main', 'story/task-2')).toBe(
    'answer.txt\ndocs/adr/0002-files-are-fine.md\nhalf.txt',
  );
});

test('a proposal is made Ready only by a yes, and a decision becomes the goal that the ranker wrote, each time', async () => {
  const files = { 'docs/adr/0001-a.md': '# Use text\n\nStatus: proposed\n' };
  const project = await withRanker(await createProject(machine, { files }));
  await project.run(['story', 'propose', 'Cache it', '--why', 'It is slow.', '--criterion', '`answer.txt` says right']);
  for (const id of ['cache-it', 'answer-2']) project.script(id, { ...ROLES, builder: [`echo 1 > ${id}.txt`] });
  const person = project.attend();
  for (const [label, story] of [
    ['Cache it', 'cache-it'],
    ['Mend it', 'answer'],
    ['Mend it', 'answer-2'],
  ]) {
    await person.picks(WHICH, label);
    await person.answers('Build it to these criteria?', 'y');
    await approves(person, story, 'plan', 'Build it to this plan?');
    await approves(person, story, 'push', 'toward shipping?');
    await approves(person, story, 'ship', 'onto main', 'Ship');
  }
  await person.picks(WHICH, 'None of these');
  expect((await person.exited).exitCode).toBe(0);
  expect(project.prompt('plan-author', 1, 'answer-2')).toContain('as the person picked it:\n\nMend it');
});

test("a base that is red in GitHub's CI is a signal", async () => {
  const { project, github } = await onGitHub(machine);
  await withRanker(project);
  github.check({ ref: 'main', conclusion: 'failure' });
  expect(await offered(project)).toEqual(['red-base']);
});

test('a chain that fails is shown and waited on', async () => {
  const project = await withRanker(await createProject(machine));
  await project.story({ 'plan-author': ['exit 1'] });
  await project.story({ id: 'waits', ...ROLES });
  const person = project.attend();
  await person.picks(WHICH, 'task:');
  await person.picks('task waits at the stuck gate.', 'Leave it waiting');
  expect((await person.exited).exitCode).toBe(4);
  expect([(await project.next()).json.story, project.rankings(), project.runs('plan-author')]).toEqual([
    'task',
    1,
    ['run'],
  ]);
});

describe('staleness', () => {
  test('anchors are verified on the remote before ranking, and again before dispatch', async () => {
    const { project, github, onRemote } = await onGitHub(machine);
    await withRanker(project);
    const push = (branch, text) => github.push({ branch, files: { 'half.txt': text } });
    for (const branch of ['kept', 'moving', 'moved']) onRemote('branch', branch, 'main');
    github.world.refresh();
    const [kept, moving, moved] = ['kept', 'moving', 'moved'].map((branch) => push(branch, branch));
    push('moved', 'more');
    project.write(
      pointers(
        `RESUME: Moving (moving@${moving})`,
        `RESUME: Kept (kept@${kept.slice(0, 7)}, #1)`,
        `RESUME: Moved (moved@${moved})`,
        'RESUME: Unknown (#99)',
        'BRIEF: ../outside.md',
        'RESUME: Hidden \x1b]0;words\x07',
      ),
    );
    const writes = () =>
      github.requests.filter(({ name }) => !/^graphql\/(?:Connect|Checks)$|\/(?:get|fetch)\b/.test(name));

    const { json } = await project.next();
    expect(json.candidates.map(({ text }) => text)).toEqual(['Moving', 'Kept']);
    expect(json.stale.join('\n')).toMatch(
      /moved has moved from[\s\S]*there is no #99[\s\S]*in this repository[\s\S]*would hide/,
    );
    const person = project.attend();
    await person.sees('These were parked');
    push('moving', 'more');
    await person.picks(WHICH, 'Moving');
    await person.sees('That is stale now, since moving has moved');
    expect(writes()).toEqual([]);

    await person.sees('Goes on from: kept@');
    await person.picks(WHICH, 'Kept');
    await person.answers('Build it to these criteria?', 'y');
    await approves(person, 'answer', 'plan', 'Build it to this plan?');
    await person.picks('answer waits at the push gate.', 'Leave it waiting');
    await person.exited;
    expect(await project.git('show', `${(await project.status('answer')).head}:half.txt`)).toBe('kept');
  });

  test('a branch that was squashed into the base is stale, and one with no common history stops nothing', async () => {
    const project = await withRanker(await createProject(machine));
    await project.git('switch', '-c', 'done');
    await project.commit({ 'done.txt': 'Done.\n' });
    await project.git('switch', 'main');
    await project.commit({ 'done.txt': 'Done.\n', 'later.txt': 'Later.\n' });
    const alone = await project.git('commit-tree', '-m', 'Alone', 'done^{tree}');
    await project.git('branch', 'alone', alone);
    project.write(
      pointers(`RESUME: Finish (done@${await project.git('rev-parse', 'done')})`, `RESUME: Join (alone@${alone})`),
    );
    expect((await project.next()).json.stale).toEqual([
      expect.stringContaining('main has all of done'),
      expect.stringContaining('no history'),
    ]);
  });

  test('a parked candidate whose story changed cannot be picked', async () => {
    const project = await withRanker(await createProject(machine));
    await project.story(ROLES);
    await project.story({ id: 'waits', ...ROLES });
    await project.next();
    await project.story({ text: '# Changed\n\n## Acceptance criteria\n- `answer.txt` says so\n' });
    const person = project.attend();
    await person.sees('Stale: it has changed since it was ranked');
    await person.answers(WHICH, '\x1b[B\r');
    await person.sees('waits waits at the plan gate.');
    expect(await project.status()).toMatchObject({ status: 'ready' });
  });

  test('a set that is over a day old is shown as stale, and ranked afresh', async () => {
    const own = freshMachine();
    const project = await withRanker(await createProject(own));
    await project.story(ROLES);
    await project.next();
    const home = own.env.HANDRAIL_HOME;
    const path = join(
      home,
      readdirSync(home, { recursive: true }).find((name) => name.endsWith('parked.json')),
    );
    const at = new Date(Date.now() - 25 * 3600_000).toISOString();
    writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, 'utf8')), at }));
    const person = project.attend();
    await person.sees('and are stale');
    await person.picks(WHICH, 'None of these');
    expect([(await person.exited).exitCode, project.rankings()]).toEqual([0, 2]);
  });
});

test('a pointer whose story was cancelled with work done is offered once, as that work', async () => {
  const project = await withRanker(await createProject(machine));
  project.write(pointers('RESUME: Answer it'));
  const person = project.attend();
  await person.picks(WHICH, 'Answer it');
  await person.answers('Build it to these criteria?', 'y');
  await approves(person, 'answer', 'plan', 'Build it to this plan?');
  await person.sees('answer waits at the push gate.');
  person.kill();
  await project.run(['cancel', 'answer']);
  expect(await offered(project)).toEqual(['half-done:answer']);
});
