import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import pRetry from 'p-retry';
import { digestOf } from '../../model/digest.ts';
import { messageOf } from '../../model/errors.ts';
import type { Page } from '../../model/page.ts';
import { redact } from '../../model/secrets.ts';
import type { Terms } from '../../model/terms.ts';
import { createJson, jsonFilesIn, readJson, remove, writeJson } from '../state/files.ts';
import { inHome } from '../state/home.ts';
import { type Delivery, PageRefused, send } from './send.ts';

/** About a day, at the longest pause. */
const PATIENCE = { retries: 150, minTimeout: 1000, maxTimeout: 10 * 60_000 };

interface Pending extends Delivery {
  /** The file that marks this page as dealt with. */
  receipt: string;
  error?: string;
}

const outbox = inHome('outbox');
const lastFailure = inHome('outbox', 'last-failure');
const sending = new Set<string>();

export interface Paging {
  terms: Pick<Terms, 'pagers' | 'env' | 'gitEnv'>;
  root: string;
  /** Each pages once. */
  occasion: string[];
  content: Omit<Page, 'id' | 'repository'>;
  /** Where the receipts are kept. */
  folder: string;
}

/** Pages a person in each of the configured ways. It is sent in the background, so that no work waits for it. */
export function queuePages({ terms, root, occasion, content, folder }: Paging): void {
  for (const [index, pager] of terms.pagers.entries()) {
    const id = digestOf([...occasion, index]).slice(0, 32);
    const env = pager.kind === 'webhook' ? {} : { ...terms.env, ...terms.gitEnv };
    queuePage(
      { page: { id, repository: basename(root), ...content }, pager, cwd: existsSync(root) ? root : '/', env },
      id,
      join(folder, 'pages'),
    );
  }
}

function queuePage(delivery: Delivery, name: string, receipts: string): void {
  const receipt = join(receipts, `${name}.json`);
  const path = join(outbox, `${name}.json`);
  if (existsSync(receipt) || !createJson(path, { ...delivery, receipt } satisfies Pending)) return;
  setImmediate(deliver, path);
}

/** Takes up the pages that an earlier worker left. */
export function sendQueuedPages(): void {
  for (const path of jsonFilesIn(outbox)) void deliver(path);
}

/** What is wrong with paging, if anything is. */
export function pagingTrouble(): string | undefined {
  const [error] = jsonFilesIn(outbox).flatMap((path) => readJson<Pending>(path)?.error ?? []);
  const lost = readJson<string>(lastFailure);
  return error ? `a page is still being tried: ${error}` : lost && `the last page was given up (${lost})`;
}

async function deliver(path: string): Promise<void> {
  const pending = readJson<Pending>(path);
  if (!pending || sending.has(path)) return;
  sending.add(path);
  const onFailedAttempt = ({ error }: { error: Error }) => {
    writeJson(path, { ...pending, error: redact(messageOf(error)) });
    console.error(`Could not page about ${pending.page.story}: ${redact(messageOf(error))}`);
  };
  if (!existsSync(pending.receipt)) {
    const shouldRetry = ({ error }: { error: Error }) => !(error instanceof PageRefused);
    const failure = await pRetry(() => send(pending), { ...PATIENCE, onFailedAttempt, shouldRetry }).catch(messageOf);
    if (failure) writeJson(lastFailure, `${pending.page.story}: ${redact(failure)}`);
    else remove(lastFailure);
    writeJson(pending.receipt, { isSent: !failure });
  }
  remove(path);
  sending.delete(path);
}
