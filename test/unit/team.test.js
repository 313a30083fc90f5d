import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { redact } from '../../model/secrets.ts';
import { placeHolder, supersedes } from '../../model/team/away.ts';
import { place } from '../../model/team/placement.ts';
import { seal, unseal } from '../../model/team/seal.ts';
import { newTeamKey, teamKeyIn } from '../../model/team/team.ts';
import { holds } from '../support/property.js';

const key = newTeamKey();

test('what is sealed opens only whole, with its key and for its purpose', () => {
  return holds(fc.string({ unit: 'grapheme' }), fc.nat(), fc.integer({ min: 1, max: 255 }), (text, at, flip) => {
    const sealed = seal(key, 'one', { text });
    const altered = Buffer.from(sealed, 'base64');
    altered[at % altered.length] ^= flip;
    expect([
      unseal(key, 'one', sealed),
      unseal(key, 'two', sealed),
      unseal(newTeamKey(), 'one', sealed),
      unseal(key, 'one', altered.toString('base64')),
      unseal(key, 'one', text),
    ]).toEqual([{ text }, undefined, undefined, undefined, undefined]);
  });
});

test.each([
  ['with a byte order mark and a line ending', `\ufeff${key}\r\n`],
  ['wrapped by a terminal', `${key.slice(0, 40)}\n${key.slice(40)}`],
  ['in the text that printed it', `The key:\n\n${key}\n\nadd each other home`],
  ['as a line of an env file', `HANDRAIL_TEAM_KEY="${key}"`],
])('a key is read %s', (_name, text) => expect(teamKeyIn(text)).toBe(key));

test('a key that has lost a character is refused, and a whole one is redacted', () => {
  for (const at of [14, 40, key.length - 1])
    expect(() => teamKeyIn(key.slice(0, at) + key.slice(at + 1))).toThrow('missing or mistyped');
  expect(redact(`key: ${key}`)).not.toContain(key.slice(-20));
});

test('no story queues while another home has a free slot, and those that need each other share a home', () => {
  const offer = fc.record({ slots: fc.integer({ min: 1, max: 8 }), busy: fc.nat(10) });
  return holds(
    fc.array(offer, { minLength: 1, maxLength: 4 }),
    fc.array(fc.nat(30), { maxLength: 30 }),
    (offered, needs) => {
      const offers = new Map(offered.map((each, index) => [`home${index}`, each]));
      const alone = [
        ...place(
          needs.map((_, n) => ({ id: `s${n}` })),
          offers,
          new Map(),
        ).values(),
      ];
      const loads = [...offers].map(([home, { slots, busy }]) => {
        const given = alone.filter((each) => each === home).length;
        return { isQueuing: given > 0 && busy + given > slots, isFree: busy + given < slots };
      });
      expect([alone.length, loads.some(({ isQueuing }) => isQueuing) && loads.some(({ isFree }) => isFree)]).toEqual([
        needs.length,
        false,
      ]);

      const homes = place(
        needs.map((other, n) => ({ id: `s${n}`, dependsOn: [`s${other}`] })),
        offers,
        new Map(),
      );
      for (const [n, other] of needs.entries())
        if (other < needs.length) expect(homes.get(`s${n}`)).toBe(homes.get(`s${other}`));
    },
  );
});

const NOW = Date.parse('2027-01-04T12:00Z');
const recordAt = (checkout, minute, more) => ({
  ...placeHolder({ id: 'task', title: '' }, checkout, 'main', 'claude', new Date(NOW + minute * 60_000).toISOString()),
  ...more,
});
const first = recordAt('one', -5, { nonce: 'a', handOff: 1 });
const ending = { kind: 'cancelled' };

test.each([
  ['a story that is new here', first, undefined, true],
  ['the end of one that was never seen', { ...first, ending }, undefined, false],
  ['progress', { ...first, due: 'check' }, { record: first }, true],
  ['a late answer from before the end', first, { record: { ...first, ending } }, false],
  [
    'the home that it was moved from',
    first,
    { record: recordAt('two', -9, { nonce: 'b', handOff: 1 }), former: ['one'] },
    false,
  ],
  ['the home that a teammate moved it to', recordAt('two', -1, { nonce: 'b', handOff: 1 }), { record: first }, true],
  ['a later hand-off on a slow clock', recordAt('two', -9, { nonce: 'b', handOff: 2 }), { record: first }, true],
  [
    'a clone that knew of no earlier hand-off',
    recordAt('two', -1, { nonce: 'b', handOff: 1 }),
    { record: { ...first, handOff: 2, ending } },
    true,
  ],
  ['the hand-off before the one on its way', { ...first, ending }, { record: recordAt('one', 0) }, false],
  ['the one on its way, on a slow clock', first, { record: recordAt('one', -1) }, true],
])('news from %s', (_name, heard, known, isKept) =>
  expect(supersedes(heard, known && { former: [], ...known }, NOW)).toBe(isKept),
);
