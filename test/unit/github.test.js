import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { addressOf, webOrigin } from '../../model/github/address.ts';
import { checksFrom } from '../../model/github/checks.ts';
import { judgeCi, markOf } from '../../model/github/ci.ts';
import { ownedPaths, parseCodeOwners } from '../../model/github/code-owners.ts';
import { defused } from '../../model/github/defuse.ts';
import { parseIssue } from '../../model/github/issue.ts';
import { withDescription } from '../../model/github/posts.ts';
import { waitAskedFor } from '../../model/github/rate-limit.ts';
import { mayMergeBase } from '../../model/github/turn.ts';
import { united } from '../../model/ledger.ts';
import { unlistedWorkflows } from '../../model/scope.ts';
import { storyIdFrom } from '../../model/story.ts';
import { readQuery } from '../github/graphql.js';
import { checkedReply, checkRequest, operationsNamed } from '../github/openapi.js';
import { holds } from '../support/property.js';

test.each([
  'https://github.com/acme/widgets',
  'https://user:secret@github.com/acme/widgets.git/',
  'git@github.com:acme/widgets.git',
  'git@github.com:/acme/widgets',
  'ssh://git@ssh.github.com:443/acme/widgets.git',
  'git@github.com-work:acme/widgets.git',
  'work-github:acme/widgets.git',
])('%s is acme/widgets on github.com', (url) => {
  expect(addressOf(url, undefined)).toEqual({ api: 'https://api.github.com', owner: 'acme', repo: 'widgets' });
});

test.each([
  'git@github.example.com:acme/widgets.git',
  'https://gitlab.com/acme/widgets',
  '/srv/acme/widgets.git',
  'https://github.com/acme',
])('no token is sent to github.com for the remote %s', (url) =>
  expect(() => addressOf(url, undefined)).toThrow('not a repository on github.com'),
);

test.each([
  ['https://api.github.com', 'https://github.com'],
  ['https://git.example.com/api/v3', 'https://git.example.com'],
  ['https://api.acme.ghe.com', 'https://acme.ghe.com'],
])('git for %s is at %s', (api, origin) => expect(webOrigin(api)).toBe(origin));

test.each(['12', '#12', '012', 'https://github.com/acme/widgets/issues/12#issuecomment-1'])(
  '%s names issue 12',
  (typed) => expect(storyIdFrom(typed)).toBe('12'),
);

/** "name state" for a status; with a third word, a job in a run that is over or going. */
const checks = (...lines) =>
  lines.map((line) => {
    const [name, state, run] = line.split(' ');
    return { name, state, ...(run && { appId: 1, job: { run: 1, isRunOver: run === 'over' } }) };
  });

test.each([
  [[], [], 'none'],
  [[], ['a'], 'none a'],
  [['a passed over', 'b failed'], [], 'failed b'],
  [['a passed over', 'b failed'], ['a'], 'passed a'],
  [['a passed going'], [], 'pending a'],
  [['a passed going'], ['a'], 'passed a'],
  [['a passed over'], ['a', 'b'], 'pending b'],
  [['a passed over', 'a failed'], ['a'], 'failed a'],
  [['a failed over', 'b undecided over'], [], 'failed a'],
  [['a pending', 'b undecided over'], [], 'undecided b'],
  [['a pending going', 'b undecided going'], ['b'], 'pending b'],
  [['a skipped over'], ['a'], 'passed a'],
  [['build failed over', 'a skipped over'], ['a'], 'failed build'],
  [['a passed over'], [{ name: 'a', appId: 2 }], 'pending a'],
])('the checks %j, of which %j are required, come to: %s', (shown, required, expected) => {
  const { state, names } = judgeCi(
    checks(...shown),
    required.map((name) => (name.name ? name : { name })),
  );
  expect([state, ...names].join(' ')).toBe(expected);
});

test('CI never passes while a check that counts is anything but passed or skipped', () => {
  const name = fc.constantFrom('a', 'b', 'c');
  const line = fc.tuple(
    name,
    fc.constantFrom('passed', 'passed', 'skipped', 'pending', 'failed', 'undecided'),
    fc.constantFrom('', 'over', 'going'),
  );
  return holds(fc.array(line, { maxLength: 4 }), fc.uniqueArray(name), async (lines, required) => {
    const counted = lines.filter(([each]) => required.length === 0 || required.includes(each));
    const isGreen =
      counted.length > 0 &&
      counted.every(([, state]) => state === 'passed' || state === 'skipped') &&
      required.every((each) => counted.some(([shown]) => shown === each));
    const { state } = judgeCi(
      checks(...lines.map((words) => words.join(' '))),
      required.map((each) => ({ name: each })),
    );
    expect(state !== 'passed' || isGreen).toBe(true);
  });
});

/** Runs of one workflow, oldest first, each as its conclusion and then its jobs' names and conclusions. */
test.each([
  [
    [
      ['CANCELLED', 'matrix CANCELLED'],
      ['SUCCESS', 'linux SUCCESS'],
    ],
    'passed linux',
  ],
  [[['FAILURE', 'gate FAILURE'], [null]], 'pending CI'],
  [
    [
      ['FAILURE', 'test FAILURE'],
      ['SKIPPED', 'test SKIPPED'],
    ],
    'failed test',
  ],
  [[['SUCCESS', 'test FAILURE', 'test SUCCESS']], 'passed test'],
  [[['FAILURE']], 'undecided CI'],
])('the runs %j come to: %s', (runs, expected) => {
  const suites = runs.map(([conclusion], index) => ({
    conclusion,
    status: conclusion ? 'COMPLETED' : 'QUEUED',
    workflowRun: { databaseId: index + 1, event: 'pull_request', workflow: { id: 'W', name: 'CI' } },
  }));
  const jobs = runs.flatMap(([, ...each], index) => each.map((job) => [...job.split(' '), suites[index]]));
  const nodes = jobs.map(([name, conclusion, checkSuite], databaseId) => ({
    databaseId,
    name,
    conclusion,
    checkSuite,
  }));
  const { state, names } = judgeCi(checksFrom(nodes.reverse(), suites), []);
  expect([state, ...names].join(' ')).toBe(expected);
});

const NOW = Date.parse('2030-01-01T00:00:00Z');
const spent = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': `${NOW / 1000 + 100}` };

test.each([
  [403, spent, {}, 101],
  [403, { ...spent, date: 'Tue, 01 Jan 2030 00:01:00 GMT' }, {}, 41],
  [429, { ...spent, 'retry-after': '7' }, {}, 7],
  [403, { 'retry-after': '7' }, {}, 7],
  [429, {}, '', 60],
  [403, {}, { message: 'You have exceeded a secondary rate limit.' }, 60],
  [422, {}, { errors: [{ message: 'was submitted too quickly' }] }, 60],
  [200, spent, { errors: [{ type: 'RATE_LIMITED' }] }, 101],
  [403, { ...spent, 'x-ratelimit-reset': '9999999999' }, {}, 3660],
  [200, spent, { message: 'Fix the rate limit' }, undefined],
  [403, { 'x-ratelimit-remaining': '12' }, { message: 'Resource not accessible' }, undefined],
])('a %i with %j and %j asks for a wait of %s seconds', (status, headers, data, seconds) => {
  expect(waitAskedFor({ status, headers, data }, NOW)).toBe(seconds && seconds * 1000);
});

test.each([
  ['* @a', 'x/.y', true],
  ['*.js @a # scripts', 'x/y.js', true],
  ['*.js @a', 'x/y.JS', false],
  ['/build/logs/ @a', 'build/logs/x/y', true],
  ['/logs @a', 'x/logs/y', false],
  ['apps/ @a', 'x/apps/y', true],
  ['apps/ @a', 'apps', false],
  ['docs/* @a', 'docs/x', true],
  ['docs/* @a', 'docs/x/y', false],
  ['**/logs @a', 'x/y/logs/z', true],
  ['/apps/ @a\n/apps/free', 'apps/free/x', false],
  ['/my\\ docs/ a@example.com', 'my docs/x', true],
  ['app/(shop)/[id]/ @a', 'app/(shop)/[id]/x', true],
  ['* @a\nx not-an-owner', 'x', true],
])('under the CODEOWNERS %j, %s is owned: %s', (text, path, isOwned) => {
  expect(ownedPaths([path], parseCodeOwners(text))).toHaveLength(+isOwned);
});

test.each([
  [null, 1],
  [['**'], 1],
  [['.github/workflows/other.yml'], 1],
  [['!.github/CODEOWNERS'], 1],
  [['.github'], 0],
  [['.github/workflows/*.yml'], 0],
])('under the file list %j, a changed workflow counts as %i unlisted', (files, count) => {
  expect(unlistedWorkflows(['.github/workflows/ci.yml', '.github/CODEOWNERS'], files)).toHaveLength(count);
});

const hostile = fc.string({
  unit: fc.constantFrom('@', '#', '1', 'a', 'gh-', '/issues/', '/pull/', '<!--', ' handrail:end -->', '&', ';'),
});

test('defused text reads the same, and holds no mention, reference or comment', () =>
  holds(hostile, async (text) => {
    expect(defused(text)).not.toMatch(/@\w|#\d|gh-\d|\/(?:issues|pull)\/\d|<!--|&#/);
    expect(defused(text).replaceAll('\u200b', '')).toBe(text);
  }));

test("a description's part is replaced, whatever an agent put in it, and people's words stay", () =>
  holds(hostile, hostile, async (first, second) => {
    const part = (text) => `<!-- handrail:begin 1 a -->${defused(text)}<!-- handrail:end -->`;
    expect(withDescription(`Before\n${part(first)}\nAfter`, part(second))).toBe(`Before\n${part(second)}\nAfter`);
  }));

test.each([
  [['P0', 'effort: m'], 'P0', 'M'],
  [['bug', 'Priority/Low', 'priority: 2', 'size:XL'], 'P2', 'XL'],
  [['p1-ish', 'low', 'sizeable'], 'P4', null],
])('the labels %j give the priority %s and the effort %s', async (labels, priority, effort) => {
  const body = '---\npriority: P4\n---\n### Why\nBecause.\n### Acceptance criteria\n- [ ] It has 1 line';
  const { story } = await parseIssue({ number: 1, title: 'A title', body, labels });
  expect(story).toMatchObject({
    priority,
    effort,
    title: 'A title',
    body: '### Why\n\nBecause.',
    criteria: ['It has 1 line'],
  });
});

test("two clones' ledgers unite with every entry once, each in its own order, whatever their clocks say", () =>
  holds(fc.array(fc.tuple(fc.constantFrom('both', 'ours', 'theirs'), fc.nat(9))), async (history) => {
    const all = history.map(([side, at], key) => ({ side, at: `${at}`, key: `${key}` }));
    const without = (entries, side) => entries.filter((entry) => entry.side !== side);
    const [ours, theirs] = [without(all, 'theirs'), without(all, 'ours')];
    const result = united(ours, theirs);
    expect([without(result, 'theirs'), without(result, 'ours')]).toEqual([ours, theirs]);
  }));

test("the stand-in refuses what GitHub's schemas do not allow", () => {
  const [merge] = operationsNamed(['pulls/merge']);
  const path = { owner: 'a', repo: 'b', pull_number: '1' };
  checkRequest(merge, { ...path }, { merge_method: 'squash' });
  expect(() => checkRequest(merge, { ...path }, { merge_method: 'fold' })).toThrow('allowed values');
  expect(() => checkRequest(merge, { ...path }, { head_sha: 'a' })).toThrow('no field "head_sha"');
  expect(() => checkRequest(merge, { ...path, force: '1' }, {})).toThrow('additional properties');
  expect(() => checkedReply(merge, 200, { merged: 'yes' })).toThrow('must be boolean');
  expect(() => checkedReply(merge, 201, {})).toThrow('never answers 201');
  expect(() => readQuery({ query: '{ viewer { shoeSize } }' })).toThrow('shoeSize');
});

test("the stand-in counts GraphQL points as in GitHub's own example", () => {
  const query =
    '{ viewer { repositories(first: 100) { nodes { issues(first: 50) { nodes { labels(first: 60) { nodes { id } } } } } } } }';
  expect(readQuery({ query }).points).toBe(51);
});

test('the base is merged in five times unasked, and a decision renews that', () => {
  const rounds = ['brief', ...Array(5).fill('base-moved')].map((opening) => ({ opening }));
  expect(mayMergeBase({ rounds: rounds.slice(0, -1), gates: [] })).toBe(true);
  expect(mayMergeBase({ rounds, gates: [{ round: 5, overtaken: 'A conflict' }] })).toBe(false);
  expect(mayMergeBase({ rounds, gates: [{ round: 5, decided: {} }] })).toBe(true);
});

test.each([
  [['a undecided over'], [], 'waived'],
  [['a undecided over', 'b pending'], [], 'pending'],
  [['a undecided over', 'b undecided over'], [], 'undecided'],
  [['a failed over'], [], 'failed'],
  [['a passed over'], [], 'passed'],
  [['a undecided over'], [{ name: 'a' }], 'undecided'],
])('with "a undecided" waived, the checks %j, of which %j are required, are %s', (shown, required, state) => {
  expect(judgeCi(checks(...shown), required, checks('a undecided').map(markOf)).state).toBe(state);
});

test.each([
  '[log.txt](https://github.com/user-attachments/files/1/log.txt)',
  '- ![shot](https://github.com/user-attachments/assets/a-b)',
  '<img width="9" src="https://github.com/user-attachments/assets/a-b" />',
])('the attachment %s under Files is no file list', async (line) => {
  const { story } = await parseIssue({ number: 1, title: 'T', body: `### Files\n\n${line}`, labels: [] });
  expect([story.files, story.body]).toEqual([null, line]);
});
