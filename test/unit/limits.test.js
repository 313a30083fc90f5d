import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { inTurn } from '../../activities/runner/turns.ts';
import { troubleOf } from '../../model/agent-trouble.ts';
import { dayAround } from '../../model/day.ts';
import { pagersFrom, webhookRequest } from '../../model/page.ts';
import { holds } from '../support/property.js';

const now = Date.parse('2027-01-02T15:20:10Z');

test.each([
  ['codex', 'You’ve hit your usage limit. Upgrade or try again at 5:30 PM.', 'usage-limit', '2027-01-02T17:31:00'],
  ['codex', 'You’ve hit your usage limit. Try again at 3:20 PM.', 'usage-limit', '2027-01-02T15:21:00'],
  ['codex', 'You’ve hit your usage limit. Try again at 9:00 AM.', 'usage-limit', '2027-01-03T09:01:00'],
  ['codex', 'You’ve hit your usage limit. Try again at Jan 5th, 2027 3:20 PM.', 'usage-limit', '2027-01-05T15:21:00'],
  ['codex', 'You’ve hit your usage limit. Try again in 2 hours 5 minutes.', 'usage-limit', '2027-01-02T17:25:10'],
  ['codex', 'You’ve hit your usage limit. Try again at Jan 5th, 2031 3:20 PM.', 'usage-limit', '2027-01-10T15:20:10'],
  ['codex', 'You’ve hit your usage limit.', 'usage-limit', '2027-01-02T15:20:40'],
  ['claude', "You've hit your 5-hour limit · resets 1pm (America/New_York)", 'usage-limit', '2027-01-02T18:01:00'],
  ['claude', 'API Error: 500 Internal server error', 'outage', '2027-01-02T15:20:40'],
  ['claude', 'API Error: Request rejected (429) · slow down', 'outage', '2027-01-02T15:20:40'],
  ['codex', 'exceeded retry limit, last status: 429 Too Many Requests', 'outage', '2027-01-02T15:20:40'],
  ['codex', 'We’re currently experiencing high demand', 'outage', '2027-01-02T15:20:40'],
  ['claude', 'Invalid API key · Fix external API key', 'sign-in', undefined],
  ['codex', 'unexpected status 401 Unauthorized', 'sign-in', undefined],
  ['claude', 'Server is temporarily limiting requests (not your usage limit)', 'outage', '2027-01-02T15:20:40'],
  ['cursor', "Authentication required. Please run 'agent login' first", 'sign-in', undefined],
  ['amp', "Invalid or missing API key. Run 'amp login' to authenticate.", 'sign-in', undefined],
  ['claude', 'Credit balance is too low', undefined, undefined],
  ['codex', 'Quota exceeded. Check your plan and billing details.', undefined, undefined],
  ['command', 'error: 500 tests failed with 401', undefined, undefined],
])('%s saying %j is %s until %s', async (kind, said, trouble, until) => {
  const found = await troubleOf({ kind, said, exitCode: 1 }, { earlier: [], delayMs: 30_000, now, zone: 'UTC' });
  expect([found?.kind, found?.until?.slice(0, 19)]).toEqual([trouble, until]);
});

test('waiting for a usage limit has an end too', async () => {
  expect(
    await troubleOf(
      { kind: 'codex', said: 'usage limit', exitCode: 1 },
      { earlier: Array(12).fill('usage-limit'), delayMs: 1, now },
    ),
  ).toBeUndefined();
});

test.each([
  ['2027-01-02T15:20:00Z', 'Asia/Kathmandu', '2027-01-01T18:15', 24],
  ['2027-03-14T12:00:00Z', 'America/New_York', '2027-03-14T05:00', 23],
  ['2027-11-07T12:00:00Z', 'America/New_York', '2027-11-07T04:00', 25],
])('the day around %s in %s starts at %s, and has %i hours', (time, zone, first, hours) => {
  const { start, end } = dayAround(Date.parse(time), zone);
  expect([new Date(start).toISOString().slice(0, 16), (end - start) / 3_600_000]).toEqual([first, hours]);
});

test('every turn is taken, and none among more than it allows', () =>
  holds(
    fc.scheduler(),
    fc.array(fc.record({ among: fc.integer({ min: 1, max: 3 }), priority: fc.nat(2) })),
    async (scheduler, turns) => {
      const working = new Set();
      let crowded = 0;
      const take = (turn) =>
        inTurn('property', turn, async () => {
          working.add(turn);
          crowded += [...working].filter(({ among }) => working.size > among).length;
          await scheduler.schedule(Promise.resolve());
          working.delete(turn);
        });
      const taken = await scheduler.waitFor(Promise.all(turns.map(take)));
      expect([taken.length, crowded]).toEqual([turns.length, 0]);
    },
  ));

test.each([
  ['https://hooks.slack.com/services/x', 'slack'],
  ['https://discord.com/api/webhooks/1/x', 'discord'],
  ['https://ntfy.sh/topic', 'ntfy'],
  ['https://example.com/hook', 'json'],
])('%s is sent as %s', (webhook, format) => {
  expect(pagersFrom({ webhook }, {})).toEqual([{ kind: 'webhook', url: webhook, format }]);
});

test("an agent's words in a page mention nobody", () => {
  const page = {
    id: '1',
    repository: 'café',
    story: 's',
    title: 'T',
    status: 'failed',
    reason: '<!channel> ``` @everyone',
    next: 'n',
  };
  expect(JSON.parse(webhookRequest(page, 'slack').body).text).toContain('&lt;!channel&gt;');
  const discord = JSON.parse(webhookRequest(page, 'discord').body);
  expect([discord.allowed_mentions, discord.content.match(/```/g).length]).toEqual([{ parse: [] }, 2]);
  expect(webhookRequest(page, 'ntfy').headers.title).toMatch(/^[ -~]+$/);
});
