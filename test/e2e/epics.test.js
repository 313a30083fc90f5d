import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { onGitHub } from '../support/github.js';
import { createProject, MERGE, useMachine, verdict, WRONG } from '../support/project.js';
import { honestCrew, projectOf, RUNNERS } from '../support/runners.js';

const machine = useMachine();

const EPIC = '# A shop\n\n## Acceptance criteria\n- `pay.txt` exists\n';
const storyText = (title, facts = '') =>
  `---\n${facts}\n---\n# ${title}\n\n## Acceptance criteria\n- \`${title}.txt\` exists\n`;
const proposed = (title, ...depends_on) => ({
  title,
  acceptance_criteria: [`\`${title}.txt\` exists`],
  labels: [],
  depends_on,
});
/** It notes which stories' work it can see. */
const BUILDER = 'ls *.txt > "$SCRIPTS/$HANDRAIL_STORY.saw"; echo done > $HANDRAIL_STORY.txt';

async function shop({ stories = {}, proposal, lead = [verdict({ gaps: [] })], config, project: given } = {}) {
  const project = given ?? (await createProject(machine, { config, files: { '.gitignore': '.handrail\n' } }));
  project.write({ '.handrail/stories/shop.md': EPIC });
  for (const [id, more] of Object.entries(stories))
    project.write({ [`.handrail/stories/${id}.md`]: storyText(id, `epic: shop\n${more}`) });
  for (const id of ['list', 'cart', 'price', 'pay', 'mail', 'shop'])
    project.script(id, { builder: [BUILDER], reviewer: [MERGE] });
  project.script('shop', { lead });
  if (proposal) {
    project.write({ '.handrail/plan.json': JSON.stringify(proposal) });
    project.env.DECOMPOSITION_PATH = '.handrail/plan.json';
  }
  const epic = (...flags) => project.run(['epic', '.handrail/stories/shop.md', ...flags, '--json']);
  const files = () => readdirSync(join(project.path, '.handrail/stories')).map((name) => name.slice(0, -3));
  return { project, epic, files };
}

test('no stories and a proposal: five are created verbatim, built in waves on the feature branch, and shipped as one', async () => {
  const proposal = [
    proposed('pay', 'cart', 'price'),
    proposed('mail', 'pay'),
    proposed('cart', 'list'),
    proposed('price', 'list'),
    { ...proposed('list'), labels: ['P1'] },
  ];
  const { project, epic } = await shop({ proposal, config: { agents: { reviewer: 'scripted' } } });
  // The second wave's two builders each wait for the other, so they must run at once.
  for (const id of ['cart', 'price'])
    project.script(id, {
      builder: [`echo > "$SCRIPTS/$HANDRAIL_STORY-began"; hold cart-began; hold price-began; ${BUILDER}`],
    });
  const { exitCode, json, stderr } = await epic();
  expect([exitCode, json]).toMatchObject([
    0,
    { status: 'merge-ready', branch: 'feature/shop', stories: Array(5).fill({ status: 'shipped' }) },
  ]);
  expect(stderr).toContain('Created 5 stories from .handrail/plan.json: list, cart, price, pay, mail');
  expect(project.read('.handrail/stories/pay.md')).toMatch(
    /^---\nepic: shop\ndepends_on:\n {2}- cart\n {2}- price\n---\n# pay\n[\s\S]*\n- `pay.txt` exists\n$/,
  );
  expect(['cart', 'pay'].map((id) => project.noted(`${id}.saw`))).toEqual([
    ['list.txt'],
    ['cart.txt', 'list.txt', 'price.txt'],
  ]);
  expect([
    project.runs('lead', 'shop').length,
    project.runs('reviewer', 'shop').length,
    await project.git('rev-list', '--count', 'main'),
  ]).toEqual([0, 1, '1']);
  expect(project.prompt('builder', 1, 'mail')).toContain('A shop');

  expect((await project.decide('ship', 'shop')).exitCode).toBe(0);
  expect(await project.git('show', '--name-only', '--format=%s', 'main')).toBe(
    'A shop\n\ncart.txt\nlist.txt\nmail.txt\npay.txt\nprice.txt',
  );
  expect((await epic()).json.status).toBe('shipped');
  await project.run(['gc']);
  expect([await project.git('branch', '--format=%(refname:short)'), project.runs('builder', 'pay').length]).toEqual([
    'main',
    1,
  ]);
});

test('stories and no proposal: they are spot-checked, the gaps are reported, and it goes on', async () => {
  const { project, epic } = await shop({ stories: { list: '' }, lead: [verdict({ gaps: ['Nothing pays.'] })] });
  project.env.DECOMPOSITION_PATH = 'no-such.json';
  project.write({ 'docs/no-such.json': JSON.stringify([proposed('pay')]) });
  const { json, stderr } = await epic();
  expect(json).toMatchObject({
    status: 'merge-ready',
    gaps: ['Nothing pays.'],
    notes: ['The lead sees a gap: Nothing pays.'],
    stories: [{ story: 'list' }],
  });
  expect(stderr.match(/.*no-such\.json.*/g)).toEqual([
    'DECOMPOSITION_PATH names no-such.json, which is not a file, so there is no proposal.',
  ]);
  expect(project.prompt('lead', 1, 'shop')).toContain('`list.txt` exists');
});

test('no stories and no proposal: the lead decomposes, records its assumptions, and may ask four questions once', async () => {
  const asking = (count) =>
    verdict({ questions: Array.from({ length: count }, (_, index) => `Question ${index + 1}?`) });
  const answer = verdict({
    stories: [proposed('pay', 'list'), proposed('list')],
    assumptions: ['Prices are in euros.'],
  });
  const { project, epic, files } = await shop({ lead: [asking(5), asking(4), asking(1), answer] });
  project.env.DECOMPOSITION_PATH = '';
  expect(await epic()).toMatchObject({
    exitCode: 4,
    json: { status: 'waiting', gate: { kind: 'question' }, reason: expect.stringContaining('4. Question 4?') },
  });
  expect(files()).toEqual(['shop']);

  expect((await project.decide('retry', 'shop', '--note', 'Cards only')).exitCode).toBe(0);
  expect(project.prompt('lead', 4, 'shop')).toMatch(/Cards only[\s\S]*the one gate for questions is spent/);
  expect([files(), (await project.status('shop')).notes]).toEqual([
    ['list', 'pay', 'shop'],
    ['The lead assumed: Prices are in euros.'],
  ]);
  expect((await project.ledger('shop')).filter(({ type }) => type === 'gate').map(({ kind }) => kind)).toEqual([
    'question',
    'ship',
  ]);
  expect(project.noted('shop/lead/1.env')).toContain('HANDRAIL_MODEL=opus');
});

test('stories and a proposal: only the missing titles are created', async () => {
  const { project, epic, files } = await shop({
    stories: { list: '' },
    proposal: [{ ...proposed(' List'), acceptance_criteria: ['Another 1'] }, proposed('pay', 'list')],
  });
  expect((await epic()).json.status).toBe('merge-ready');
  expect([files(), project.read('.handrail/stories/list.md'), project.runs('lead', 'shop')]).toEqual([
    ['list', 'pay', 'shop'],
    storyText('list', 'epic: shop\n'),
    [],
  ]);
});

test.each([
  [
    [
      proposed('list', 'pay'),
      proposed('cart', 'list'),
      proposed('pay', 'cart'),
      proposed('mail', 'pay'),
      proposed('price'),
    ],
    /in a cycle: "list", "cart", "pay"\n/,
  ],
  [
    [proposed('list', 'stock'), proposed('pay', 'bank', 'list')],
    /"list" depends on "stock", which is unknown; "pay" depends on "bank"/,
  ],
  [[proposed('list'), { title: 'pay' }], /"pay" has no acceptance criteria/],
  [{ list: [] }, /plan\.json:1: this is not a list of stories/],
])('the proposal %j creates nothing', async (proposal, words) => {
  const { epic, files } = await shop({ proposal });
  expect(await epic()).toMatchObject({ exitCode: 2, stderr: expect.stringMatching(words) });
  expect(files()).toEqual(['shop']);
});

test('a stuck story blocks only those that depend on it, and the epic goes on by itself when it is mended', async () => {
  const { project, epic } = await shop({
    stories: { list: '', cart: 'depends_on: [list]', mail: '', pay: 'depends_on: mail' },
    config: { review: { max_cycles: 0 } },
  });
  project.script('list', { builder: [WRONG, `rm answer.txt; ${BUILDER}`] });
  const { exitCode, json } = await epic();
  expect([exitCode, json.reason]).toEqual([4, 'It waits for list (capped). These depend on that: cart.']);
  expect(json.stories.map(({ status }) => status)).toEqual(['waiting', 'capped', 'shipped', 'shipped']);
  expect((await project.run(['inbox', '--json'])).json.map(({ story }) => story).sort()).toEqual(['list', 'shop']);

  await project.decide('retry', 'list');
  await expect.poll(async () => (await project.status('shop')).status).toBe('merge-ready');
  expect(project.noted('cart.saw')).toEqual(['list.txt', 'mail.txt', 'pay.txt']);
});

test('cancelling an epic stops its stories, and running it again builds only what had not joined', async () => {
  const { project, epic } = await shop({ stories: { list: '', cart: 'depends_on: [list]' } });
  project.script('cart', { builder: ['hold never', BUILDER] });
  await epic('--detach');
  await expect.poll(() => project.runs('builder', 'cart')).toHaveLength(1);
  await project.run(['cancel', 'shop']);
  await expect.poll(async () => (await project.status('cart')).status).toBe('cancelled');
  expect(await project.build('cart')).toMatchObject({ exitCode: 4, json: { next: 'Run: handrail epic shop' } });
  expect((await epic()).json).toMatchObject({ status: 'merge-ready', branch: 'feature/shop-2' });
  expect([project.runs('builder', 'list').length, project.noted('cart.saw')]).toEqual([1, ['list.txt']]);
});

test("an epic's complex story is built by Forge", async () => {
  const runner = RUNNERS['node --test'];
  const { project, epic } = await shop({
    project: await projectOf(machine, runner),
    proposal: [{ ...proposed('list'), labels: ['complex'] }],
  });
  project.script('list', honestCrew(runner));
  expect((await epic()).json.status).toBe('merge-ready');
  expect(await project.git('show', `feature/shop:${runner.source}`)).toContain('0-9');
});

test('on GitHub an epic is one pull request', async () => {
  const { project: given, github, onRemote } = await onGitHub(machine);
  const { project, epic } = await shop({ project: given, proposal: [proposed('list'), proposed('pay', 'list')] });
  expect((await epic()).json).toMatchObject({ status: 'merge-ready', pr: { number: 2 } });
  expect((await project.decide('ship', 'shop')).exitCode).toBe(0);
  expect([github.world.pulls().map(({ pull }) => pull.branch), onRemote('show', 'main:pay.txt')]).toEqual([
    ['feature/shop'],
    'done',
  ]);
});

test('depends_on orders a plain build: a story starts when what it needs has shipped', async () => {
  const { project } = await shop();
  const write = (id, needs) =>
    project.write({ [`.handrail/stories/${id}.md`]: storyText(id, `depends_on: [${needs}]`) });
  const build = async (...ids) => {
    await project.run(['story', 'ready', 'list', 'cart', 'mail']);
    return project.run(['build', ...ids, '--json']);
  };
  write('cart', 'list');
  write('mail', '');
  write('list', 'cart');
  expect(await build('cart', 'list', 'mail')).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('cycle: "cart", "list"'),
  });
  write('list', '');
  expect(await build('cart')).toMatchObject({
    exitCode: 4,
    stderr: expect.stringContaining('Run: handrail build list'),
  });
  expect((await build('cart', 'list', 'mail')).json).toMatchObject([
    { status: 'waiting', reason: expect.stringContaining('when list has shipped') },
    { status: 'merge-ready' },
    { status: 'merge-ready' },
  ]);

  await project.run(['down']);
  await project.decide('ship', 'list');
  await expect.poll(async () => (await project.status('cart')).status).toBe('merge-ready');
  expect(project.noted('cart.saw')).toEqual(['list.txt']);
});

test("a story whose work is no longer on the epic's branch is built again, and one added too late is named", async () => {
  const { project, epic } = await shop({ stories: { list: '' } });
  await epic();
  project.write({ '.handrail/stories/pay.md': storyText('pay', 'epic: shop') });
  expect(await epic()).toMatchObject({ exitCode: 4, stderr: expect.stringContaining('assembled without pay') });
  await project.run(['cancel', 'shop']);
  await project.git('branch', '-D', 'feature/shop');
  const { branch } = (await epic()).json;
  expect([await project.git('diff', '--name-only', 'main', branch), project.runs('builder', 'list').length]).toEqual([
    'list.txt\npay.txt',
    2,
  ]);
});

test("an epic's story sees a dependency that ships outside the epic, and one that is removed is stopped", async () => {
  const { project, epic } = await shop({ stories: { pay: 'depends_on: [list]', mail: '' } });
  project.write({ '.handrail/stories/list.md': storyText('list') });
  project.script('mail', { builder: ['hold never'] });
  await project.run(['story', 'ready', 'list']);
  await project.build('list');
  await epic('--detach');
  await expect.poll(() => project.runs('builder', 'mail')).toHaveLength(1);
  project.write({ '.handrail/stories/mail.md': storyText('mail') });
  await project.decide('ship', 'list');
  expect((await epic()).json).toMatchObject({ status: 'merge-ready', stories: [{ story: 'pay' }] });
  expect(project.noted('pay.saw')).toEqual(['list.txt']);
  await expect.poll(async () => (await project.status('mail')).status).toBe('cancelled');
});
