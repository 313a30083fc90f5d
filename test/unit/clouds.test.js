import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isRefusal } from '../../model/agent-trouble.ts';
import { chooseAgent, EFFORTS } from '../../model/auto.ts';
import { placeOfNextTurn } from '../../model/cloud.ts';
import { holds } from '../support/property.js';

const candidate = fc.record({
  cost: fc.integer({ min: 0, max: 5 }),
  up_to: fc.constantFrom(...EFFORTS),
  steps: fc.constantFrom([], ['sign in']),
  limitedUntil: fc.constantFrom(undefined, '2027-01-01T00:00:00.000Z'),
});

test('auto takes an agent that can work, and none that can is cheaper', () =>
  holds(fc.array(candidate, { maxLength: 5 }), fc.constantFrom(...EFFORTS), (given, effort) => {
    const all = given.map((each, index) => ({ ...each, name: `agent${index}` }));
    const fit = all.filter(
      (each) => each.steps.length === 0 && !each.limitedUntil && EFFORTS.indexOf(each.up_to) >= EFFORTS.indexOf(effort),
    );
    const choose = () =>
      chooseAgent(Object.fromEntries(all.map((each) => [each.name, each])), all, { id: 's', effort });
    if (fit.length === 0) expect(choose).toThrow(/auto has no agent/);
    else expect(fit.find(({ name }) => name === choose().name)?.cost).toBe(Math.min(...fit.map(({ cost }) => cost)));
  }));

test.each([
  [' small ', 'cheap'],
  ['xs', 'cheap'],
  ['3 days', 'dear'],
  ['constructor', 'dear'],
  [null, 'dear'],
])('an effort of %j goes to the %s agent', (effort, name) => {
  const table = { cheap: { cost: 1, up_to: 'S' }, dear: { cost: 2, up_to: 'M' } };
  const candidates = Object.keys(table).map((each) => ({ name: each, steps: [] }));
  expect(chooseAgent(table, candidates, { id: 's', effort }).name).toBe(name);
});

test('two tasks never share a branch', () =>
  holds(
    fc.array(
      fc.tuple(
        fc.constantFrom('amp', 'codex'),
        fc.constantFrom('finished', 'failed', 'refused', 'gone', 'left', 'cancelled'),
      ),
    ),
    (history) => {
      const record = { story: 's', nonce: 'abcdef00', turns: [] };
      for (const [index, [agent, how]] of history.entries()) {
        const place = placeOfNextTurn(record, agent, agent === 'amp');
        const task = how === 'refused' ? undefined : (place.follows ?? { id: index });
        record.turns.push({ ...place, agent, task, end: { how } });
      }
      const started = record.turns.filter(({ task }) => task);
      expect(new Set(started.map(({ branch }) => branch)).size).toBe(new Set(started.map(({ task }) => task.id)).size);
    },
  ));

test.each([
  ['Request failed with status 429', true],
  ['getaddrinfo ENOTFOUND ampcode.com', true],
  ["Invalid or missing API key. Run 'amp login' to authenticate.", true],
  ['socket hang up', false],
  ['Could not push cloud/401-a1b2c3-1 or cloud/429-a1b2c3-1', false],
  ['Cannot reach Amp servers. Are you offline?', false],
  ['Request failed with status 502', false],
  ['gRPC request timed out; request outcome may be unknown', false],
])('"%s" shows that nothing was started: %s', (said, expected) => {
  expect(isRefusal(said)).toBe(expected);
});
