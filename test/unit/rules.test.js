import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { checksToRepeat, judgeChecks, leadingProgram } from '../../model/check.ts';
import { afterDecision, afterSetback, gateKindFor } from '../../model/rules.ts';
import { describeCost, totalSpend, usageSince } from '../../model/spend.ts';
import { holds } from '../support/property.js';

const rounds = (...openings) => openings.map((opening) => ({ opening }));
const GREEN = [{ name: 'test', outcome: 'passed' }];
const RED = [{ name: 'test', outcome: 'failed' }];
const nameOf = (move) => move.opening ?? move;

test.each([
  ['check', ['brief'], 'follow-up'],
  ['fix', ['brief', 'follow-up'], 'follow-up'],
  ['scope', ['brief', 'follow-up', 'follow-up'], 'gate'],
  ['check', ['brief', 'follow-up', 'reject'], 'follow-up'],
  ['check', ['brief', 'follow-up', 'follow-up', 'reject'], 'gate'],
  ['check', ['brief', 'follow-up', 'follow-up', 'retry'], 'follow-up'],
  ['check', ['brief', 'mine'], 'gate'],
  ['rebuild', ['brief'], 'gate'],
  ['builder', ['brief'], 'gate'],
  ['error', ['brief'], 'gate'],
])('a %s setback after %j leads to a %s', (cause, openings, expected) => {
  expect(nameOf(afterSetback({ cause }, { rounds: rounds(...openings), maxCycles: 2 }))).toBe(expected);
});

test('whatever goes wrong, a person is asked after the cap and no later', () =>
  holds(
    fc.nat(5),
    fc.array(fc.constantFrom('check', 'fix', 'scope', 'empty', 'markers'), { minLength: 20 }),
    async (maxCycles, causes) => {
      const history = { rounds: rounds('brief'), maxCycles };
      for (const cause of causes) {
        const move = afterSetback({ cause }, history);
        if (move === 'gate') break;
        history.rounds.push(move);
      }
      expect(history.rounds).toHaveLength(maxCycles + 1);
    },
  ));

test.each([
  ['approve', {}, { checks: GREEN }, 'ship'],
  ['approve', {}, { checks: GREEN, setback: { cause: 'fix' } }, 'gate'],
  ['approve', {}, { checks: GREEN, setback: { cause: 'fix' }, overruled: true }, 'ship'],
  ['approve', {}, { checks: RED, setback: { cause: 'check' }, overruled: true }, 'retry'],
  ['approve', {}, { setback: { cause: 'scope' } }, 'retry'],
  ['reject', { note: 'No.' }, { checks: GREEN }, 'reject'],
  ['retry', { mine: true }, { checks: RED, setback: { cause: 'check' } }, 'mine'],
  ['retry', {}, { built: {}, setback: { cause: 'error' } }, 'resume'],
  ['retry', { note: 'Also this.' }, { built: {}, setback: { cause: 'error' } }, 'retry'],
  ['retry', {}, { setback: { cause: 'error' } }, 'retry'],
  ['retry', {}, { built: {}, setback: { cause: 'builder' } }, 'retry'],
])('%s %j on %j leads to %s', (decision, answer, facts, expected) => {
  const round = { opening: 'brief', ...facts };
  expect(nameOf(afterDecision(decision, answer, { kind: gateKindFor(round) }, round))).toBe(expected);
});

const runs = (outcomes) => Object.entries(outcomes).map(([name, ok]) => ({ name, failure: ok ? null : 'exit 1' }));

test('a check that passed once is flaky, and one that never did is looked at on the base', () => {
  const first = runs({ a: true, b: false, c: false, d: false, e: true });
  const again = runs({ a: true, b: true, c: false, d: false });
  expect(checksToRepeat(['a', 'b', 'c', 'd', 'e'], first)).toEqual(['a', 'b', 'c', 'd']);
  expect(judgeChecks({ first, again, onBase: runs({ a: false, c: true, d: false }) })).toEqual([
    { name: 'a', outcome: 'passed' },
    { name: 'b', outcome: 'flaky' },
    { name: 'c', outcome: 'failed' },
    { name: 'd', outcome: 'failed', failsOnBase: true },
    { name: 'e', outcome: 'passed' },
  ]);
});

test.each([
  ['npm test', 'npm'],
  ['pytest', 'pytest'],
  ['CI=1 npm test', undefined],
  ['cd web && npm test', undefined],
  ['./scripts/test', undefined],
  ['gmake test || make test', undefined],
  ['run () { true; }; run', undefined],
])('%j needs %s on PATH', (command, program) => {
  expect(leadingProgram(command)).toBe(program);
});

test.each([
  [[], ''],
  [[{ costUsd: null }], ''],
  [[{ costUsd: 0.1 }, { costUsd: 0.2 }], '$0.30'],
  [[{ costUsd: 1, estimated: true }, { costUsd: null }], '$1.00+ (estimate)'],
])('%j costs %j', (spends, text) => {
  expect(describeCost(totalSpend(spends))).toBe(text);
});

test('a resumed run costs what it added', () => {
  expect(usageSince({ costUsd: 5, tokens: null }, { costUsd: 3, tokens: null })).toEqual({ costUsd: 2, tokens: null });
});
