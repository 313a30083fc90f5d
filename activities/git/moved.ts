import type { Repository } from '../../model/record.ts';
import { allManifests } from '../hosts/manifest.ts';
import { ifPossible } from '../state/cache.ts';
import { putNotice } from '../state/notices.ts';
import { notePlace } from '../state/places.ts';
import { isIntact, poolOf } from './pool.ts';
import { pointGitFile } from './scratch-repository.ts';

/** Has a moved repository's stories, loops and worktrees follow it. If that cannot be written, the next command does it. */
export function noteMove(repository: Repository, from: string, to: string): void {
  const hasHosts = allManifests(repository).some(({ hosts }) => hosts.claude === 'personal');
  const text = [
    `This repository has moved from ${from} to ${to}. Its stories and loops go on here.`,
    ...(hasHosts ? ["Claude Code keeps Handrail's tools under the old path. Run: handrail hosts install claude"] : []),
  ].join('\n');
  ifPossible(() => {
    for (const worktree of poolOf(repository).filter(isIntact)) pointGitFile(worktree);
    putNotice(repository.key, { id: 'moved', kind: 'report', from: 'Handrail', at: new Date().toISOString(), text });
    notePlace(repository);
  });
}
