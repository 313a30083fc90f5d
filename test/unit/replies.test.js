import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { claimsSuccess } from '../../model/claim.ts';
import { abridge } from '../../model/prompts/brief.ts';
import { claimIn } from '../../model/reply.ts';
import { fenced, inert } from '../../model/text.ts';
import { parseVerdict } from '../../model/verdict.ts';
import { holds } from '../support/property.js';

const met = (...flags) => flags.map((flag, index) => ({ id: index + 1, met: flag }));
const finding = (severity) => [{ severity, text: 'Uses } and " and {"a": 1}.' }];
const MERGE = JSON.stringify({ verdict: 'merge', criteria: met(true, true) });
const outcome = (reply) => parseVerdict(reply, 2).value?.verdict ?? 'unparsable';

test.each([
  [{ verdict: 'merge', criteria: met(true, true), findings: [] }, 'merge'],
  [{ verdict: 'merge', criteria: met(true, true), findings: finding('P2') }, 'merge'],
  [{ verdict: 'merge', criteria: met(true, true), findings: finding('P1') }, 'fix'],
  [{ verdict: 'merge', criteria: met(true, true), findings: finding('P0') }, 'fix'],
  [{ verdict: 'merge', criteria: met(true, false) }, 'fix'],
  [{ verdict: 'merge', criteria: met(true) }, 'unparsable'],
  [{ verdict: 'merge', criteria: met(true, 'false') }, 'unparsable'],
  [{ verdict: 'merge', criteria: met(true, true), findings: finding('blocker') }, 'unparsable'],
  [{ verdict: 'fix', findings: finding('P3') }, 'fix'],
  [{ verdict: 'rebuild' }, 'rebuild'],
  [{ verdict: 'approve' }, 'unparsable'],
])('%j counts as %s', (reply, expected) => {
  expect(outcome(JSON.stringify(reply, null, 2))).toBe(expected);
});

test.each([
  [`I read it {carefully}. "Fine."\n\`\`\`json\n${MERGE}\n\`\`\`\nThat is all.`, 'merge'],
  [`${MERGE}\nOn second thoughts: {"verdict": "rebuild"}`, 'rebuild'],
  [`${MERGE}\nOn second thoughts: {"verdict": "fix", "findings": [`, 'unparsable'],
  [`{"verdict": "fix", "quoted": ${MERGE}, "findings": [`, 'unparsable'],
  ['merge', 'unparsable'],
  ['{"'.repeat(500_000), 'unparsable'],
])('the last JSON object counts: %#', (reply, expected) => {
  expect(outcome(reply)).toBe(expected);
});

test('no reply without a whole verdict is a pass', () =>
  holds(fc.nat(MERGE.length - 1), fc.string(), async (length, prose) => {
    expect(outcome(`${prose}\n${MERGE.slice(0, length)}`)).toBe('unparsable');
  }));

test.each([
  ['Done.\n\n## What I proved\nIt works.\n', 'It works.'],
  ['**What I Proved:**\r\nIt works.', 'It works.'],
  ['Running the tests.## What I proved\nIt works.', 'It works.'],
  ['## What I proved\nOld.\n## What I proved\nNew.', 'New.'],
  ['It works.', null],
])('the claim in %j is %j', (reply, claim) => {
  expect(claimIn(reply)).toBe(claim);
});

test('quoted text cannot close its fence, and inert text holds no control character', () =>
  holds(
    fc.string({ unit: fc.constantFrom('`', '\n', '\r', 'a', '\x1b', '[', '\x9b', '\x07', '\u202e') }),
    async (text) => {
      const [fence] = /^`+/.exec(fenced(text));
      expect(fenced(text).split(fence)).toHaveLength(3);
      expect(inert(text)).toMatch(/^[`\na[]*$/);
    },
  ));

test('an abridged AGENTS.md keeps every section, within the limit', () => {
  const short = abridge(`# Intro\n${'word '.repeat(9000)}\n## Tests\nRun make.\n## Style\nUse tabs.`);
  expect(short).toMatch(/^# Intro\nword .*\[…\].*Run make\..*Use tabs\./s);
  expect(short.length).toBeLessThan(6100);
});

test.each([
  ['Made the failing test pass.', true],
  ['All tests pass, including the failure case. No tests failed.', true],
  ['The test failed before, and passes now.', true],
  ['12 passed, 1 failed.', false],
  ['Lint passes, but the tests are failing.', false],
  ['I could not make it pass.', false],
  ['I changed the file.', false],
])('"%s" claims success: %s', (claim, expected) => expect(claimsSuccess(claim)).toBe(expected));
