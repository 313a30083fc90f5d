import { copyFileSync, statSync, truncateSync } from 'node:fs';
import { engineFiles, LOG_BYTES } from './engine-state.ts';

const CHECK_MS = 5000;

/** The server and the keeper hold these files open to append, so each is copied and emptied, and not renamed. */
export function boundRawOutput(): void {
  const check = () => {
    for (const path of [engineFiles.serverLog, engineFiles.workerOutput]) {
      if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) < LOG_BYTES) continue;
      try {
        copyFileSync(path, `${path}.1`);
      } finally {
        truncateSync(path);
      }
    }
  };
  setInterval(check, CHECK_MS);
}
