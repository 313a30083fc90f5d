import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isDecision, isProposed, pathForNew, titleOf } from '../../model/gated/decisions.ts';
import { parseReading } from '../../model/gated/replies.ts';
import { parseRanking } from '../../model/next/candidates.ts';
import { pointersIn } from '../../model/next/signal.ts';
import { holds } from '../support/property.js';

test('only READMEs, indexes and templates are no decisions', () => {
  const others = ['README.md', '_index.md', 'adr-template-bare.md', '0000-template.md', 'templates/a.md', 'a.png'];
  const decisions = ['0007-use-jinja-templates.md', 'template-engine.md', 'api/one.rst'];
  expect([...others, ...decisions].filter((name) => isDecision(`docs/adr/${name}`))).toEqual(decisions);
});

test.each([
  ['---\n# Optional\nstatus: "proposed"\n---\n# Use X\n', true],
  ["---\ntitle: 'Use X'\n---\n## Context\n", false],
  ['# Use X\n\n## Status\n\nAccepted\n\n```yaml\nstatus: draft\n```\n', false],
  ['# Use X\n\n* **Status:** Draft\n', true],
])('the title and status of %j', (text, proposed) =>
  expect([titleOf({ path: 'a.md', text }), isProposed({ text })]).toEqual(['Use X', proposed]),
);

test.each([
  [['0001-a.md', '0002-12-factor.md'], '0003-use-x.md'],
  [['ADR-009-a.md'], 'ADR-010-use-x.md'],
  [['20200924-a.md'], '20270102-use-x.md'],
  [['2020-09-24-a.md'], '2027-01-02-use-x.md'],
  [['use-x.md'], 'use-x-2.md'],
])('beside %j, a new record is %s', (names, expected) => {
  const paths = names.map((name) => `adr/${name}`);
  expect(pathForNew('# ADR-7: Use X', paths, paths, '2027-01-02')).toBe(`adr/${expected}`);
});

test('a conflict is red whatever the tech lead calls it, and must name a decision', () => {
  const reply = (decision) => JSON.stringify({ signal: 'green', conflicts: [{ decision, why: 'No.' }] });
  expect(parseReading(reply('1.md'), ['adr/1.md']).value).toMatchObject({
    signal: 'red',
    conflicts: [{ decision: 'adr/1.md' }],
  });
  expect(parseReading(reply('2.md'), ['adr/1.md']).problem).toContain('adr/1.md');
});

const anchors = [
  { type: 'branch', name: 'feat/x', commit: 'abc1234' },
  { type: 'number', number: 12 },
];
test.each([
  'RESUME: Go on (feat/x@abc1234, #12)',
  '- RESUME: Go\n  on [feat/x@abc1234, #12]\n  - a remark',
  'RESUME: Go (feat/x@abc1234) on (#12)',
  '\ufeff- [ ] **Resume:** Go on (`origin/feat/x@ABC1234`; PR #12).  \r\n',
  '> 1. resume : Go on (feat/x @ abc1234 #12)\n- [x] RESUME: Done\n<!--\nRESUME: No\n-->\n~~~\nRESUME: No\n~~~',
  '-\u00a0RESUME:\u00a0Go on\u00a0(feat/x@abc1234,\u00a0#12)\u00a0',
])('the pointer %j', (file) => expect(pointersIn(file)).toEqual([{ text: 'Go on', anchors }]));

test('brackets that are no anchors stay in the text', () =>
  expect(pointersIn('RESUME: Mend it (see #12)')).toEqual([{ text: 'Mend it (see #12)', anchors: [] }]));

test.each(['(x@4f1c2ab and more)', '(a~b@4f1c2ab)', '(x@HEAD, #12)'])('%s cannot be verified', (brackets) =>
  expect(pointersIn(`RESUME: Go on ${brackets}`)[0].stale).toContain('its brackets'),
);

test("whatever the ranker says, at most three candidates stay, each with a gathered signal and that signal's own text", () => {
  const signals = [{ id: 'a', text: ' Mine\n' }, { id: 'b', story: 'b' }, { id: 'c' }];
  const given = fc.record({
    signal: fc.constantFrom('a', 'b', 'c', 'd', ''),
    reason: fc.string(),
    goal: fc.option(fc.string()),
  });
  return holds(fc.array(given), async (candidates) => {
    const kept = parseRanking(JSON.stringify({ candidates }), { signals, decisions: [] }).value.candidates;
    expect(kept.length).toBeLessThan(4);
    for (const { signal, text } of kept) {
      expect(signals).toContain(signal);
      if (signal.id !== 'c') expect(text).toBe(signal.text);
    }
  });
});
