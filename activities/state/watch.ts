import { watch } from 'node:fs';

const SAFETY_NET_MS = 500;

/**
 * Calls `look` now and whenever the folder changes, until it returns a value.
 * `changed` names the files that changed; it is `undefined` when all should be read.
 */
export async function watchUntil<Value>(
  folder: string,
  look: (changed?: Set<string>) => Promise<Value | undefined> | Value | undefined,
  signal?: AbortSignal,
): Promise<Value> {
  let changed: Set<string> | undefined;
  let wake = () => {};
  const lookAtAll = () => {
    changed = undefined;
    wake();
  };
  const watcher = tryToWatch(folder, (name) => {
    if (name.endsWith('.tmp')) return;
    changed?.add(name);
    wake();
  });
  const timer = setInterval(lookAtAll, SAFETY_NET_MS);
  signal?.addEventListener('abort', lookAtAll);
  try {
    for (;;) {
      signal?.throwIfAborted();
      const names = changed;
      changed = new Set();
      const woken = new Promise<void>((resolve) => {
        // Changes come in bursts; one look serves all that arrived together.
        wake = () => void setImmediate(resolve);
      });
      const value = await look(names);
      if (value !== undefined) return value;
      await woken;
    }
  } finally {
    watcher?.close();
    clearInterval(timer);
    signal?.removeEventListener('abort', lookAtAll);
  }
}

/** Editors often use up the system's watches. Then the timer alone does the job, more slowly. */
function tryToWatch(folder: string, onChange: (name: string) => void) {
  try {
    return watch(folder, (_event, name) => onChange(name ?? '')).on('error', () => {});
  } catch {
    return undefined;
  }
}
