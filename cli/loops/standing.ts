import { listApplied } from '../../activities/loops/state.ts';
import { configIfReadable, readConfigFile } from '../../activities/project/config.ts';
import { digestOf } from '../../model/digest.ts';
import { HandrailError } from '../../model/errors.ts';
import type { Loop } from '../../model/loops/loop.ts';
import { isScheduled, needsGitHub } from '../../model/loops/names.ts';
import type { Applied } from '../../model/loops/run.ts';
import type { Repository } from '../../model/record.ts';
import { askWorker } from '../../workers/request-client.ts';
import { say } from '../output.ts';
import { tryLoops } from './files.ts';

export const OLD_CONFIG = 'on an older config';

export interface Standing {
  name: string;
  state: 'active' | 'stale' | 'missing' | 'paused' | 'disabled' | 'skipped';
  reason: string | null;
  /** What runs, or else what its file says. */
  loop?: Loop;
  applied?: Applied;
  /** The server will start it. */
  isLive: boolean;
}

/** Each loop that has a file or was applied, as the server holds it. */
export async function standings(repository: Repository): Promise<Standing[]> {
  const config = configIfReadable(repository);
  const configText = config && readConfigFile(repository);
  const files = tryLoops(repository, config?.time.tz);
  const all = new Map(listApplied(repository.key).map((applied) => [applied.loop.name, applied]));
  const server = all.size > 0 ? await askWorker('describeLoops', repository.key, say) : {};

  return [...new Set([...files.keys(), ...all.keys()])].sort().map((name) => {
    const [applied, found, held] = [
      all.get(name),
      files.get(name),
      Object.hasOwn(server, name) ? server[name] : undefined,
    ];
    const written = found instanceof HandrailError ? undefined : found?.loop;
    const loop = applied?.loop ?? written;
    const isPaused = held?.isPaused || applied?.isPaused;
    const as = (state: Standing['state'], reason: string | null = null) => ({
      name,
      state,
      reason,
      loop,
      applied,
      isLive: Boolean(held) && !isPaused,
    });
    const change =
      found instanceof HandrailError
        ? found.message
        : !found
          ? 'its file is gone'
          : digestOf(written) !== digestOf(loop) && 'its file has changed';
    if (held && isPaused) return as('paused', change || null);
    if (change) return as(applied ? 'stale' : 'missing', change);
    if (held) return as('active', applied?.terms.commandEnv.HANDRAIL_GIVEN_CONFIG === configText ? null : OLD_CONFIG);
    if (!loop?.enabled) return as('disabled');
    if (needsGitHub(loop) && config?.publish !== 'github') return as('skipped', 'it needs GitHub');
    return as('missing', applied && isScheduled(applied) ? 'the server no longer has it' : 'it is not applied');
  });
}
