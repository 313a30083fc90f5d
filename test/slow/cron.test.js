import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { Connection } from '@temporalio/client';
import { Cron } from 'croner';
import * as fc from 'fast-check';
import { stringify } from 'smol-toml';
import { expect, onTestFinished, test } from 'vitest';
import { faultOfCron, scheduleSpec, timeServed, timesAfter } from '../../model/loops/cron.ts';
import { createProject, useMachine } from '../support/project.js';

const machine = useMachine();

const ZONES =
  `UTC America/New_York Europe/Berlin Europe/London Australia/Lord_Howe America/Santiago America/Havana Asia/Beirut
  Pacific/Chatham Asia/Kolkata America/St_Johns Antarctica/Troll`.split(/\s+/);
const YEAR_MS = 366 * 24 * 3600_000;

const within = (min, max) => fc.integer({ min, max });
// Hours lean toward those at which clocks change.
const expressions = fc
  .tuple(
    fc.oneof(within(0, 59), fc.constantFrom(0, 30, '15,45')),
    fc.oneof(within(0, 3), fc.constantFrom(23, '1-3', '*/6', '0,2,22')),
    fc.constantFrom('*', '*', '13', '1-7', '1-31/10', '31'),
    fc.constantFrom('*', '*', '3,10,11', '*/2', 'mar-oct'),
    fc.constantFrom('*', '*', '5', '0', '7', '1-5', 'sat,sun'),
  )
  .map((fields) => fields.join(' '));

test('over a year and in twelve zones, loops really run when the cron library says, and loops next says so too', {
  timeout: 240_000,
}, async () => {
  const project = await createProject(machine);
  const daily = ['30 2 * * *', '30 1 * * *', '0 0 * * *', '30 23 * * *'];
  const drawn = await fc.sample(fc.noBias(expressions), { seed: 20270104, numRuns: ZONES.length * 2 });
  const cases = [
    ...ZONES.flatMap((tz, index) => [...daily, ...drawn.slice(index * 2, index * 2 + 2)].map((cron) => ({ cron, tz }))),
    { cron: '0 9 13 * 5', tz: 'UTC' },
    { cron: '30 * * * 0', tz: 'Europe/Berlin' },
    { cron: '30 * * * 0', tz: 'America/New_York' },
  ];
  project.write(
    Object.fromEntries(
      cases.map((timetable, index) => [
        `loops/case${index}.toml`,
        stringify({ command: ['story', 'list'], agent: false, ...timetable }),
      ]),
    ),
  );
  expect(await project.decide('loops', 'apply')).toMatchObject({ exitCode: 0 });

  const connection = await Connection.connect({ address: (await machine.run(['up', '--json'])).json.address });
  onTestFinished(() => connection.close());
  const prefix = `${readdirSync(join(machine.env.HANDRAIL_HOME, 'repositories'))[0]}/loop/`;
  const from = Math.ceil(Date.now() / 1000) * 1000;
  const iso = (time) => new Date(time).toISOString();

  const matchingTimes = async (name, after) => {
    const range = { startTime: { seconds: after / 1000 }, endTime: { seconds: (from + YEAR_MS) / 1000 } };
    const { startTime } = await connection.workflowService.listScheduleMatchingTimes({
      namespace: 'default',
      scheduleId: prefix + name,
      ...range,
    });
    const times = startTime.map(({ seconds }) => Number(seconds) * 1000);
    // The server gives a thousand at a time.
    return times.length < 1000 ? times : [...times, ...(await matchingTimes(name, times.at(-1)))];
  };
  for (const [index, timetable] of cases.entries()) {
    const served = new Set([undefined]);
    const real = (await matchingTimes(`case${index}`, from)).filter(
      (time) => served.size < served.add(timeServed(timetable, time, from)).size,
    );
    const library = new Cron(timetable.cron, { timezone: timetable.tz })
      .nextRuns(real.length + 1, new Date(from))
      .filter((time) => time <= from + YEAR_MS);
    expect({ ...timetable, times: real.map(iso) }).toEqual({ ...timetable, times: library.map(iso) });

    if (daily.includes(timetable.cron)) {
      const format = new Intl.DateTimeFormat('sv', { timeZone: timetable.tz });
      const days = real.map((time) => Date.parse(format.format(time)) / 86_400_000);
      expect({ ...timetable, days }).toEqual({ ...timetable, days: days.map((_, count) => days[0] + count) });
    }
    if (index % 5 === 0) {
      const printed = await project.run([
        'loops',
        'next',
        `case${index}`,
        '--from',
        iso(from),
        '--count',
        `${real.length}`,
        '--json',
      ]);
      expect(printed.json).toEqual(real.map(iso));
    }
  }
});

test('any number of missed firings come to one time, and none comes from before a loop was applied', () => {
  const timetable = { cron: '0 9 * * *', tz: 'UTC' };
  const [applied, awake] = [Date.parse('2027-01-01T10:00Z'), Date.parse('2027-01-09T12:00Z')];
  expect([timeServed(timetable, awake, applied), timeServed(timetable, applied + 1000, applied)]).toEqual([
    Date.parse('2027-01-09T09:00Z'),
    undefined,
  ]);
});

test('a time that the clocks skip on their way to midnight is run too', () => {
  const timetable = { cron: '30 23 * * *', tz: 'America/Nuuk' };
  const [from, change] = [Date.parse('2027-03-27T12:00Z'), Date.parse('2027-03-28T01:00Z')];
  expect(timesAfter(timetable, from, 2)).toEqual([change, Date.parse('2027-03-29T00:30Z')]);
  expect([timeServed(timetable, change, from), scheduleSpec(timetable, from).intervals[0].every]).toEqual([
    change,
    change,
  ]);
});

test.each([
  ['@monthly', true],
  ['0 9 * jan-mar MON', true],
  ['0 9 */2 * *', true],
  ['0 9 */2 * 1', false],
  ['0 9 L * *', false],
])('the expression %s is taken: %s', (cron, isTaken) => expect(faultOfCron(cron) === undefined).toBe(isTaken));
