// Each view is tables of rows. A column's name ends in its unit: Rate, Usd or Ms.
import { describeFinding } from '../prompts/review.ts';
import { totalSpend } from '../spend.ts';
import { oneLine } from '../text.ts';
import { grouped, hasShipped, lastActiveAt, median, type Past, passedFirstTime, ratio } from './hand-offs.ts';
import type { ViewName } from './names.ts';

export type Row = Record<string, string | number | null>;
export type Tables = Record<string, Row[]>;

const DAY_MS = 24 * 3600_000;
const SLOW_MS = 2 * 60_000;
const MOST_ROWS = 100;

/** A claim is false if Handrail's own checks, or CI, then failed, or if nothing was built. A reviewer's view is no proof. */
const DISPROOFS = ['check', 'ci', 'empty'];

const costOf = (runs: Past['runs']) => totalSpend(runs.flatMap(({ spend }) => spend ?? [])).costUsd;
const builderOf = ({ rounds, runs }: Past) =>
  rounds[0]?.builder ?? runs.find(({ agent }) => agent?.role === 'builder')?.agent;
const seatOf = (agent: ReturnType<typeof builderOf>) => ({ agent: agent?.name ?? null, model: agent?.model ?? null });
const firstPassRate = (all: readonly Past[]) => {
  const judged = all.flatMap((past) => passedFirstTime(past) ?? []);
  return ratio(judged.filter(Boolean).length, judged.length);
};

function figures(withEpics: readonly Past[], rounds = withEpics.flatMap((past) => past.rounds)): Row {
  const all = withEpics.filter(({ isEpic }) => !isEpic);
  const shipped = all.filter(hasShipped);
  const claims = rounds.filter(({ claimed }) => claimed);
  const cost = costOf(withEpics.flatMap((past) => (past.end ? past.runs : [])));
  const judged = all.filter((past) => past.rounds.length > 0);
  return {
    stories: all.length,
    shipped: shipped.length,
    leadTimeMs: median(shipped.map(({ end, startedAt }) => Date.parse(end?.at ?? '') - startedAt)),
    firstPassRate: firstPassRate(all),
    cycles: ratio(
      judged.flatMap((past) => past.rounds).filter(({ opening }) => opening === 'follow-up').length,
      judged.length,
    ),
    costPerShippedUsd: cost === null ? null : ratio(cost, shipped.length),
    claims: claims.length,
    falseClaimRate: ratio(claims.filter(({ setback = '' }) => DISPROOFS.includes(setback)).length, claims.length),
  };
}

function summary(all: readonly Past[]): Tables {
  const keyOf = (agent: ReturnType<typeof builderOf>) => JSON.stringify(seatOf(agent));
  const rounds = all.flatMap((past) => past.rounds);
  // A story may pass from one agent to another. It counts for the first, and each claim for whoever made it.
  const seats = grouped([...all.map(builderOf), ...rounds.map(({ builder }) => builder)].filter(Boolean), keyOf);
  return {
    overall: all.length > 0 ? [figures(all)] : [],
    byAgent: seats.map(([agent]) => ({
      ...seatOf(agent),
      ...figures(
        all.filter((past) => keyOf(builderOf(past)) === keyOf(agent)),
        rounds.filter(({ builder }) => keyOf(builder) === keyOf(agent)),
      ),
    })),
  };
}

const findingsOf = (all: readonly Past[]) =>
  all.flatMap(({ story, rounds }) =>
    rounds.flatMap(({ review }) => review?.findings ?? []).map((finding) => ({ story, finding })),
  );

function notesOf(all: readonly Past[], kinds: string[]): Row[] {
  return all.flatMap(({ story, decisions }) =>
    decisions
      .filter(({ decision, note }) => note && kinds.includes(decision))
      .map(({ note = '' }) => ({ story, note: oneLine(note, 500) })),
  );
}

function retro(all: readonly Past[]): Tables {
  const repeats = (keyOf: (each: ReturnType<typeof findingsOf>[number]) => string | null) =>
    grouped(findingsOf(all).filter(keyOf), (each) => keyOf(each) ?? '').filter(
      (group) => new Set(group.map(({ story }) => story)).size > 1,
    );
  const alike = repeats(({ finding }) =>
    finding.text
      .toLowerCase()
      .replace(/`[^`]*`|[^\p{L}]+/gu, ' ')
      .trim(),
  );
  const inOneFile = repeats(({ finding }) => finding.file).filter(
    (group) => !group.every(({ finding }) => alike.flat().some((each) => each.finding === finding)),
  );
  return {
    caps: all.flatMap(({ story, gates }) =>
      gates.filter(({ kind }) => kind === 'stuck').map(({ reason }) => ({ story, reason: oneLine(reason ?? '', 300) })),
    ),
    rejections: notesOf(all, ['reject']),
    repeatedFindings: [...alike, ...inOneFile].map((group) => ({
      times: group.length,
      stories: [...new Set(group.map(({ story }) => story))].slice(0, 10).join(', '),
      findings: oneLine([...new Set(group.map(({ finding }) => describeFinding(finding)))].join(' | '), 600),
    })),
  };
}

function decisions(all: readonly Past[], now: number): Tables {
  const waiting = all.flatMap(({ story, title, end, gates, decisions: made }) => {
    const gate = gates.at(-1);
    const waitedMs = now - Date.parse(gate?.at ?? '');
    const isDecided = made.some(({ key }) => key === gate?.key.replace('/gate/', '/decision/'));
    return gate && !end && !isDecided && waitedMs > DAY_MS
      ? { story, gate: gate.kind, waitedMs, about: oneLine(gate.reason ?? title, 600) }
      : [];
  });
  return { waiting: waiting.sort((a, b) => b.waitedMs - a.waitedMs) };
}

function seats(all: readonly Past[]): Tables {
  const runs = all.flatMap((past) => past.runs.map((run) => ({ past, run })));
  return {
    seats: grouped(runs, ({ run: { agent } }) => `${agent?.role} ${agent?.name} ${agent?.model}`).map((group) => {
      const agent = group[0]?.run.agent;
      const stories = [...new Set(group.map(({ past }) => past))];
      const costUsd = costOf(group.map(({ run }) => run));
      return {
        role: agent?.role ?? null,
        ...seatOf(agent),
        runs: group.length,
        stories: stories.length,
        costUsd,
        firstPassRate: firstPassRate(stories),
      };
    }),
  };
}

function checks(all: readonly Past[]): Tables {
  const rounds = all.flatMap((past) => past.rounds);
  const local = rounds
    .flatMap((round) => round.checks ?? [])
    .map(({ name, outcome, ms }) => ({ name, isFlaky: outcome === 'flaky', ms }));
  const inCi = rounds.flatMap(({ ci }) =>
    ci?.state === 'passed'
      ? ci.names.map((name) => ({ name: `CI: ${name}`, isFlaky: ci.rerun?.includes(name), ms: undefined }))
      : [],
  );
  const rows = grouped([...local, ...inCi], ({ name }) => name).map((group) => ({
    check: group[0]?.name ?? '',
    runs: group.length,
    flakyRate: ratio(group.filter(({ isFlaky }) => isFlaky).length, group.length),
    medianMs: median(group.flatMap(({ ms }) => ms ?? [])),
  }));
  return { checks: rows.filter(({ flakyRate, medianMs }) => flakyRate || (medianMs ?? 0) > SLOW_MS) };
}

const VIEWS: Record<ViewName, { days: number; tables(all: readonly Past[], now: number): Tables }> = {
  summary: { days: Infinity, tables: summary },
  release: { days: 30, tables: summary },
  retro: { days: 7, tables: retro },
  decisions: { days: Infinity, tables: decisions },
  feedback: {
    days: 31,
    tables: (all) => ({
      notes: notesOf(all, ['reject', 'retry']),
      findings: findingsOf(all).map(({ story, finding }) => ({
        story,
        finding: oneLine(describeFinding(finding), 400),
      })),
    }),
  },
  seats: { days: 31, tables: seats },
  checks: { days: 30, tables: checks },
};

/** A view of the hand-offs that were active in its last days. */
export function measured(view: ViewName, all: readonly Past[], now: number, days = VIEWS[view].days): Tables {
  const recent = all
    .filter((past) => now - lastActiveAt(past) <= days * DAY_MS)
    .sort((a, b) => lastActiveAt(b) - lastActiveAt(a));
  return Object.fromEntries(
    Object.entries(VIEWS[view].tables(recent, now)).map(([name, rows]) => [name, rows.slice(0, MOST_ROWS)]),
  );
}
