import { join } from 'node:path';
import type { Agent } from '../../model/agent.ts';
import type { ErrorKind } from '../../model/errors.ts';
import type { DraftRef, Repository, RunEntry } from '../../model/record.ts';
import type { Means } from '../../model/terms.ts';
import { inRepositoryState, segment } from '../state/records.ts';

export interface AsideRequest<Subject> extends Means {
  repository: Repository;
  subject: Subject;
  commit: string;
  agent: Agent;
}

export type AsideResult<Value> = { runs: RunEntry[] } & ({ value: Value } | { failure: string; kind: ErrorKind });

export function draftFiles({ repository, draft }: DraftRef) {
  const folder = inRepositoryState(repository, 'drafts', segment(draft));
  return {
    folder,
    request: join(folder, 'request.json'),
    result: join(folder, 'result.json'),
    /** The id of the story that came of it. */
    story: join(folder, 'story.json'),
  };
}
