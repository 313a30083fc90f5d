import { join } from 'node:path';
import { sha256 } from '../../model/digest.ts';
import { inOrder } from '../../model/text.ts';
import { jsonFilesIn, readJson, remove, writeJson } from '../state/files.ts';
import type { Checkout } from './checkout.ts';

const KEPT_MS = 24 * 3600_000;

export interface Presence {
  host: string;
  session: string | null;
  story: string | null;
  at: string;
}

export function notePresence({ folder }: Checkout, presence: Presence): void {
  writeJson(join(folder, 'sessions', `${sha256(`${presence.host} ${presence.session}`).slice(0, 16)}.json`), presence, {
    disposable: true,
  });
}

/** The sessions that were seen in the last day, newest first. */
export function presences({ folder }: Checkout): Presence[] {
  return jsonFilesIn(join(folder, 'sessions'))
    .flatMap((path) => {
      const presence = readJson<Presence>(path);
      if (presence && Date.now() - Date.parse(presence.at) < KEPT_MS) return presence;
      remove(path);
      return [];
    })
    .sort((a, b) => inOrder(b.at, a.at));
}
