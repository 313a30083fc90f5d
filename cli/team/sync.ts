import { HandrailError } from '../../model/errors.ts';
import type { Repository } from '../../model/record.ts';
import { say } from '../output.ts';
import { askHome, teamMembers } from './ask.ts';
import { sharedAs } from './shared.ts';

/** Has each home send the remote the ledger of the stories that it was sent. */
export async function haveHomesShare(repository: Repository): Promise<void> {
  const shared = await sharedAs(repository);
  if (!shared) return;
  // One at a time, since they would race for the same ref.
  for (const home of await teamMembers()) {
    await askHome(home, 'sync', shared).catch((error: unknown) => {
      if (!(error instanceof HandrailError)) throw error;
      say(`A home is passed over. ${error.message}`);
    });
  }
}
