import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { conventional } from '../../model/commit-rules.ts';
import { configSchema } from '../../model/config.ts';
import { inWaves } from '../../model/dependencies.ts';
import { missingStories } from '../../model/epic/proposal.ts';
import { parseProposal } from '../../model/epic/proposal-file.ts';
import { seatsFor } from '../../model/forge/crew.ts';
import { parsePlan } from '../../model/forge/plan.ts';
import { parseStory } from '../../model/story-markdown.ts';
import { holds } from '../support/property.js';

const graphs = fc.array(fc.array(fc.nat(7), { maxLength: 3 }), { minLength: 8, maxLength: 8 });

test('waves hold each name once and after all that it needs, or the problem names exactly those in a cycle', () =>
  holds(graphs, fc.boolean(), (lists, isAcyclic) => {
    const needs = new Map(
      lists.map((list, index) => [
        `s${index}`,
        list.filter((other) => !isAcyclic || other > index).map((other) => `s${other}`),
      ]),
    );
    const reaches = (from, to, steps) =>
      steps > 0 && needs.get(from).some((next) => next === to || reaches(next, to, steps - 1));
    const cyclic = [...needs.keys()].filter((name) => reaches(name, name, 8));
    const { value, problem } = inWaves(needs);
    expect(problem?.match(/s\d/g) ?? []).toEqual(cyclic);
    if (problem) return;
    const waveOf = (name) => value.findIndex((wave) => wave.includes(name));
    expect(value.flat().sort()).toEqual([...needs.keys()]);
    for (const [name, others] of needs) expect(waveOf(name)).toBe(Math.max(-1, ...others.map(waveOf)) + 1);
  }));

test.each([
  ['claude', {}, {}, 'claude:sonnet claude:opus'],
  ['claude', {}, { WORKER_MODEL: 'haiku' }, 'claude:haiku claude:sonnet claude:opus'],
  ['claude', { models: { worker: 'haiku' } }, { WORKER_MODEL: ' ', FIX_MODEL: 'opus' }, 'claude:opus'],
  ['claude', { models: { fix: 'claude-haiku-9' } }, {}, 'claude:claude-haiku-9 claude:sonnet claude:opus'],
  ['claude', { agent: { claude: { model: 'us.other-v1:0' } } }, {}, 'claude:us.other-v1:0 claude:opus'],
  ['codex', {}, {}, 'codex: codex:'],
  ['codex', {}, { WORKER_MODEL: 'a', ESCALATION_CHAIN: 'a,b,claude:opus,d' }, 'codex:a codex:b claude:opus'],
  ['codex', { models: { worker: 'claude' } }, {}, 'claude:sonnet claude:opus'],
])(
  'with the builder %s, the config %j and the variables %j, later implementers are %s',
  (builder, config, set, expected) => {
    const variables = Object.fromEntries(Object.entries(set).map(([name, value]) => [`AGENT_LOOP_${name}`, value]));
    const { fixer } = seatsFor(configSchema.parse(config), variables, builder);
    expect(fixer.map(({ agent, model = '' }) => `${agent}:${model}`).join(' ')).toBe(expected);
  },
);

test.each([
  ['auto', { agent: 'claude', model: 'opus' }],
  ['codex', { agent: 'codex', model: undefined }],
  ['none', null],
])('with reviewer = %s, P5 is %j', (reviewer, seat) => {
  expect(seatsFor(configSchema.parse({ agents: { reviewer } }), {}, 'claude').reviewer).toEqual(seat);
});

const slice = (name, file = `test/${name}.js`, ...depends_on) => ({
  name,
  depends_on,
  tests: [{ name, file, criteria: [1] }],
});
const planOf = (slices, files = null) =>
  parsePlan(JSON.stringify({ slices }), { criteria: ['One'], files }, (path) => path.includes('test/'));

test.each([
  [[], /no test covers criterion 1/],
  [[slice('a'), slice('a')], /used twice: a/],
  [[slice('a', 'src/a.js')], /not paths of test files.*src\/a\.js/],
  [[slice('a', '../test/a.js')], /not paths of test files/],
  [[slice('a', undefined, 'b'), slice('b', undefined, 'a')], /cycle/],
  [[slice('a', undefined, 'c')], /unknown/],
  [[slice('a'), { name: 'b', tests: [] }], /no test: b/],
])('the plan %j is refused', (slices, words) => expect(planOf(slices).problem).toMatch(words));

test('slices that share a test file are not built at once, and tests must be in the file list', () => {
  expect(
    planOf([slice('a', 'test/x.js'), slice('b', './test/x.js')]).value.slices.map(({ depends_on }) => depends_on),
  ).toEqual([[], ['a']]);
  expect(planOf([slice('a')], ['src']).problem).toContain('does not allow: test/a.js');
});

test.each([
  ['Slugs keep digits.', 'feat: slugs keep digits'],
  ['HTTP retries', 'feat: HTTP retries'],
  ['fix(api): Retry', 'fix(api): Retry'],
])('the subject for "%s" is "%s"', (title, subject) => expect(conventional('feat', title)).toBe(subject));

test.each([
  [
    'complexity: Complex\ndepends_on: [a, "#12"]\nepic: shop',
    { isComplex: true, dependsOn: ['a', '12'], epic: 'shop' },
  ],
  ['Depends-On: a, b.md\nlabels: [complex, P1]', { isComplex: true, dependsOn: ['a', 'b'], priority: 'P1' }],
  ['dependsOn:\n  - a\n  - a', { dependsOn: ['a'] }],
])('the front matter %j', async (facts, expected) => {
  expect((await parseStory('x', `---\n${facts}\n---\n# T`)).story).toMatchObject(expected);
});

test('a proposal as people type it is read as a clean one is', () => {
  const clean = parseProposal(
    '[{"title": "A", "acceptance_criteria": ["1", "2"], "labels": [], "depends_on": ["B"]}]',
    'p',
  );
  expect(
    parseProposal(
      '\ufeff// Mine\r\n[{"title": "A ", "acceptance_criteria": "- [ ] 1\\n- 2", "labels": null, "description": null, "dependsOn": "B",},]',
      'p',
    ),
  ).toEqual(clean);
  expect(parseProposal(`\`\`\`json\n${JSON.stringify(clean)}\n\`\`\`\n`, 'p')).toEqual(clean);
  expect(() => parseProposal('[\n{"title": A}]', 'p')).toThrow('p:2: this is not valid JSON');
});

test('a proposed story keeps its words, and is not created a second time', () =>
  holds(
    fc.stringMatching(/^[A-Z][a-z]{2,6}(?: (?:`\w{1,4}\(\)`|[a-z]{1,5}|C#|<b>|\*\w\*|a_b_c|&amp;|\[x\]\(y\)|#)){0,3}$/),
    fc.stringMatching(/^It gives \d[ -~]{0,20}\d$/),
    async (title, criterion) => {
      const proposal = [
        { title, description: '## Files\n- x', acceptance_criteria: [criterion], labels: [], depends_on: [] },
      ];
      const { value: [file] = [] } = await missingStories(proposal, { epic: 'e', existing: [], ids: [] });
      fc.pre(file !== undefined);
      const { story } = await parseStory(file.id, file.markdown);
      expect(story).toMatchObject({ title, criteria: [criterion], files: null, epic: 'e' });
      expect(await missingStories(proposal, { epic: 'e', existing: [story], ids: [file.id] })).toEqual({ value: [] });
    },
  ));
