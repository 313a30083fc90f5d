import type { CheckResult } from './check.ts';
import { claimsSuccess } from './claim.ts';
import { digestOf, sha256 } from './digest.ts';
import type { NewDecision } from './gated/decisions.ts';
import type { Plan } from './gated/plan.ts';
import type { CiResult } from './github/ci.ts';
import type { Hold } from './hold.ts';
import type { Gate, RunEntry, StoryRecord } from './record.ts';
import type { Receipt } from './repair/receipts.ts';
import type { Opening } from './round.ts';
import { type StoryStatus, statusOf } from './status.ts';
import type { Story } from './story.ts';
import { lastLines } from './text.ts';
import type { Verdict } from './verdict.ts';

export const LEDGER_REF = 'refs/handrail/ledger';
export const LEDGER_FORMAT = 1;

/** One line of a story's file in the ledger. An entry whose key is already there is not added again. */
export type LedgerEntry = { key: string; at: string } & (
  | {
      type: 'ready';
      digest: string;
      story: Story /** The digest of the file's text, which spares parsing one that is unchanged. */;
      source?: string;
    }
  | {
      type: 'hand-off';
      handOff: number;
      digest: string;
      branch: string;
      base: string;
      baseCommit: string;
      choice?: string;
    }
  | ({ type: 'run' } & Omit<RunEntry, 'conversation'>)
  | {
      type: 'round';
      opening: Opening;
      head?: string;
      checks?: CheckResult[];
      ci?: CiResult;
      review?: Verdict;
      setback?: string;
      /** Whether the builder said that its work passes. Absent where none ran. */
      claimed?: boolean;
    }
  | ({ type: 'gate' } & Pick<Gate, 'kind' | 'digest' | 'reason'>)
  | ({ type: 'decision'; digest: string } & NonNullable<Gate['decided']>)
  | { type: 'decision'; decision: 'go on'; hold: Hold['kind']; by: string; note?: string }
  | { type: 'answer'; question: string; answer: string; by: string; relayed: boolean }
  | { type: 'plan'; plan: Plan }
  | ({ type: 'superseded'; by: string } & NewDecision)
  | { type: 'receipt'; receipt: Receipt }
  | { type: 'state'; handOff: number; status: StoryStatus }
  | {
      type: 'end';
      handOff: number;
      digest: string;
      base: string;
      remote?: string;
      commit?: string;
      status: StoryStatus;
    }
);

type EntryOf<Type> = Extract<LedgerEntry, { type: Type }>;

/** Stories are spread over 256 folders, so that a write rewrites no large tree. */
export function ledgerPath(story: string): string {
  return `stories/${sha256(story).slice(0, 2)}/${story}.jsonl`;
}

export function latest<Type extends LedgerEntry['type']>(
  entries: readonly LedgerEntry[] | undefined,
  type: Type,
): EntryOf<Type> | undefined {
  return entries?.findLast((entry): entry is EntryOf<Type> => entry.type === type);
}

/** The last hand-off, if the ledger has not seen it end. */
export function unendedHandOff(entries: readonly LedgerEntry[] | undefined): EntryOf<'hand-off'> | undefined {
  const handOff = latest(entries, 'hand-off');
  return handOff && (latest(entries, 'end')?.handOff ?? 0) < handOff.handOff ? handOff : undefined;
}

/** The entry that freezes a story, unless the ledger's latest is this very text. */
export function readyEntry(
  { story, source }: { story: Story; source?: string },
  entries: readonly LedgerEntry[],
  at: string,
): LedgerEntry | undefined {
  const digest = digestOf(story);
  if (latest(entries, 'ready')?.digest === digest) return undefined;
  const number = entries.filter(({ type }) => type === 'ready').length + 1;
  return { key: `ready/${number}/${digest.slice(0, 12)}`, at, type: 'ready', digest, story, source };
}

/** All that the ledger should hold of a hand-off so far. A missed write is made good by the next. */
export function entriesOf(record: StoryRecord, now: string): LedgerEntry[] {
  const { handOff, branch, base, baseCommit, storyDigest: digest, ending, github, choice } = record;
  const key = (...parts: (string | number)[]) => [`${handOff}-${record.nonce.slice(0, 8)}`, ...parts].join('/');
  const entries: LedgerEntry[] = [
    { key: key('start'), at: record.startedAt, type: 'hand-off', handOff, digest, branch, base, baseCommit, choice },
  ];
  for (const { name, label, agent, spend } of record.runs) {
    if (spend) entries.push({ key: key('run', name), at: now, type: 'run', name, label, agent, spend });
  }
  const judged = record.rounds.slice(0, ending ? undefined : (record.gates.at(-1)?.round ?? 0));
  for (const [index, { opening, built, commit, checks, ci, review, setback }] of judged.entries()) {
    const facts = {
      opening,
      head: commit?.head,
      checks,
      ci,
      review,
      setback: setback?.cause,
      claimed: built && claimsSuccess(built.claim),
    };
    entries.push({ key: key('round', index + 1), at: now, type: 'round', ...facts });
  }
  for (const [index, { kind, digest, reason, since, decided }] of record.gates.entries()) {
    entries.push({ key: key('gate', index + 1), at: since, type: 'gate', kind, digest, reason });
    if (decided) entries.push({ key: key('decision', index + 1), type: 'decision', digest, ...decided });
  }
  for (const [index, { kind: hold, ...lift }] of record.lifts.entries()) {
    entries.push({ key: key('lift', index + 1), type: 'decision', decision: 'go on', hold, ...lift });
  }
  for (const [index, { text: question, answer }] of (record.chat?.questions ?? []).entries()) {
    if (!answer) continue;
    const { text, by, at, isRelayed: relayed } = answer;
    entries.push({ key: key('answer', index + 1), at, type: 'answer', question, answer: text, by, relayed });
  }
  for (const [index, { planning }] of record.rounds.entries())
    if (planning?.isApproved) entries.push({ key: key('plan', index + 1), at: now, type: 'plan', plan: planning.plan });
  for (const [index, decision] of (record.chain?.decisions ?? []).entries())
    entries.push({ key: key('superseded', index + 1), type: 'superseded', ...decision });
  for (const { failure, ...rest } of record.repair?.receipts ?? []) {
    const receipt = { ...rest, failure: failure && { ...failure, tail: lastLines(failure.tail, 20) } };
    entries.push({ key: key('receipt', rest.attempt), at: now, type: 'receipt', receipt });
  }
  // How the story ends is for the one who took it over to say.
  if (github?.takenBy) return entries;
  const status = { ...statusOf(record), worktree: null };
  if (ending) {
    // A pull request may be merged while newer work is still on its way there.
    const holdsAll = ending.kind === 'shipped' && (!github || github.pr?.mergedHead === status.head);
    const commit = holdsAll ? record.squash : undefined;
    entries.push({
      key: key('end'),
      at: ending.at,
      type: 'end',
      handOff,
      digest,
      base,
      remote: github?.remote,
      commit,
      status,
    });
  } else if (github) {
    const moment = [record.rounds.length, record.gates.length, status.status].join('-');
    entries.push({ key: key('state', moment), at: now, type: 'state', handOff, status });
  }
  return entries;
}

/** The entries, then those of the others whose keys are new. */
export function extended(entries: readonly LedgerEntry[], others: readonly LedgerEntry[]): LedgerEntry[] {
  const byKey = new Map<string, LedgerEntry>();
  for (const entry of [...entries, ...others]) if (!byKey.has(entry.key)) byKey.set(entry.key, entry);
  return [...byKey.values()];
}

/** Every entry of two clones' ledgers, once. Each list keeps its order, and the times decide how the two interleave. */
export function united(ours: readonly LedgerEntry[], theirs: readonly LedgerEntry[]): LedgerEntry[] {
  const positions = new Map(theirs.map(({ key }, index) => [key, index]));
  const known = new Set(ours.map(({ key }) => key));
  const all: LedgerEntry[] = [];
  let next = 0;
  for (const entry of ours) {
    const comesFirst = (other: LedgerEntry) =>
      positions.has(entry.key) ? next <= (positions.get(entry.key) ?? 0) : !known.has(other.key) && other.at < entry.at;
    for (let other = theirs[next]; other && comesFirst(other); other = theirs[++next])
      if (!known.has(other.key)) all.push(other);
    all.push(entry);
  }
  return extended(all, theirs);
}
