import { randomBytes } from 'node:crypto';
import type { Mode } from './cloud.ts';
import { digestOf } from './digest.ts';
import type { StoryRecord } from './record.ts';
import type { Opening } from './round.ts';
import { compiled } from './scope.ts';
import type { Terms } from './terms.ts';

type Origin = Pick<
  StoryRecord,
  | 'repository'
  | 'handOff'
  | 'base'
  | 'github'
  | 'baseCommit'
  | 'branch'
  | 'runs'
  | 'forge'
  | 'epic'
  | 'repair'
  | 'partOf'
>;

/** A new hand-off, as a person's command gives it to the worker. */
export interface HandOff {
  record: StoryRecord;
  terms: Terms;
}

export function newHandOff(origin: Origin, terms: Terms, opening: Opening, startedAt: string): HandOff {
  const record: StoryRecord = {
    format: 1,
    ...origin,
    ...termsInRecord(terms),
    story: terms.story.id,
    nonce: randomBytes(16).toString('hex'),
    startedAt,
    worktree: null,
    now: { stage: 'starting' },
    rounds: [{ opening }],
    gates: [],
    lifts: [],
    chat: terms.builder.isChat && { checkout: origin.repository.root, questions: [], done: [] },
    chain: terms.gated && { request: terms.gated.request, decisions: [] },
    due: origin.repair ? 'probe' : 'open',
    latest: 'Handed off.',
  };
  return { record, terms };
}

/** What the record keeps of the terms, which are deleted when the hand-off ends. */
export function termsInRecord({ story, builder, choice, config }: Terms) {
  return {
    title: story.title,
    storyDigest: digestOf(story),
    builder: builder.name,
    mode: (builder.isChat ? 'chat' : builder.cloud ? 'cloud' : 'local') as Mode,
    list: builder.isChat && story.files ? compiled(story.files) : undefined,
    choice,
    maxCycles: config.review.max_cycles,
  };
}

/** The same terms with a newer GitHub token. */
export function withToken(terms: Terms, token: string | undefined): Terms {
  if (!terms.github || !token || token === terms.github.token) return terms;
  return { ...terms, github: { ...terms.github, token }, secrets: [...terms.secrets, ['GITHUB_TOKEN', token]] };
}
