import { Held } from '../../model/hold.ts';
import { mainRootOf } from '../../model/place.ts';
import type { Repository } from '../../model/record.ts';
import { diskTrouble } from '../state/disk.ts';
import { home } from '../state/home.ts';
import { isMissing } from '../state/places.ts';

/** Why no work can be done for a repository just now: it is gone, or its disk or the state folder's takes no more. */
export function storageHold(repository: Repository): Held | undefined {
  const held = (reason: string) => new Held({ kind: 'storage', reason });
  if (isMissing(repository))
    return held(
      `The repository is no longer at ${mainRootOf(repository)}. If it has moved, run "handrail status" there, and the work goes on. If it was deleted, run "handrail gc".`,
    );
  const trouble = diskTrouble(home) ?? diskTrouble(repository.gitDir);
  return trouble && held(`${trouble.message} ${trouble.remedy}\nThe work is kept, and then goes on by itself.`);
}

export function requireStorage(repository: Repository): void {
  const held = storageHold(repository);
  if (held) throw held;
}
