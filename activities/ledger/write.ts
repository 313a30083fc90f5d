import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';
import { extended, LEDGER_FORMAT, LEDGER_REF, type LedgerEntry, ledgerPath, united } from '../../model/ledger.ts';
import type { Repository } from '../../model/record.ts';
import { listed } from '../../model/text.ts';
import { GitError, git } from '../git/git.ts';
import { inTurn } from '../runner/turns.ts';
import { diskTrouble } from '../state/disk.ts';
import { readLedger } from './read.ts';

const BURST_MS = 30;

type Additions = Map<string, LedgerEntry[]>;

const nextBatch = new Map<string, { additions: Additions; written: Promise<void> }>();

/** Adds the entries whose keys are new. Calls that arrive during a write share the next commit. */
export function appendToLedger(repository: Repository, story: string, entries: readonly LedgerEntry[]): Promise<void> {
  let batch = nextBatch.get(repository.key);
  if (!batch) {
    const additions: Additions = new Map();
    let hasWaited = false;
    const written = inTurn(
      `ledger ${repository.key}`,
      {
        onWait: () => {
          hasWaited = true;
        },
      },
      async () => {
        // Writes that follow each other mean a burst, and a larger batch costs no more.
        if (hasWaited) await sleep(BURST_MS);
        nextBatch.delete(repository.key);
        await write(repository, additions);
      },
    );
    batch = { additions, written };
    nextBatch.set(repository.key, batch);
  }
  batch.additions.set(story, [...(batch.additions.get(story) ?? []), ...entries]);
  return batch.written;
}

/** Joins another ledger's history, and adds its entries for these stories. Returns the stories that gained any. */
export function mergeIntoLedger(repository: Repository, theirs: string, additions: Additions): Promise<string[]> {
  return write(repository, additions, theirs);
}

function write(repository: Repository, additions: Additions, merging?: string): Promise<string[]> {
  // Git refuses the write if another process has moved the ledger since it was read.
  const shouldRetry = ({ error }: { error: Error }) => error instanceof GitError && !diskTrouble(repository.gitDir);
  const patience = { retries: 12, minTimeout: 10, maxTimeout: 300, randomize: true, shouldRetry };
  return pRetry(() => writeOnce(repository, additions, merging), patience);
}

async function writeOnce(repository: Repository, additions: Additions, merging: string | undefined): Promise<string[]> {
  const { tip, stories } = await readLedger(repository, [...additions.keys()]);
  const changed = [...stories].flatMap(([story, existing]) => {
    const all = (merging ? united : extended)(existing, additions.get(story) ?? []);
    return all.length === existing.length
      ? []
      : { story, text: all.map((entry) => `${JSON.stringify(entry)}\n`).join('') };
  });
  if (changed.length === 0 && !merging) return [];

  const names = changed.map(({ story }) => story);
  const data = (text: string) => `data ${Buffer.byteLength(text)}\n${text}`;
  const file = (path: string, text: string) => `M 100644 inline ${path}\n${data(text)}`;
  const input = [
    `commit ${LEDGER_REF}`,
    `committer Handrail <> ${Math.floor(Date.now() / 1000)} +0000`,
    data(merging ? "Merge the remote's ledger\n" : `Record ${listed(names)}\n`),
    ...(tip ? [`from ${tip}`] : []),
    ...(merging ? [`merge ${merging}`] : []),
    ...(tip ? [] : [file('format', `${LEDGER_FORMAT}\n`)]),
    ...changed.map(({ story, text }) => file(ledgerPath(story), text)),
    'done\n',
  ].join('\n');
  const ownsLock = (lock: string) => lock.endsWith(`${LEDGER_REF}.lock`);
  await git({ gitDir: repository.gitDir, ownsLock }, ['fast-import', '--quiet', '--done'], { input });
  return names;
}
