import { HandrailError } from '../../model/errors.ts';
import { jsonOrUndefined } from '../../model/json.ts';
import { issueNumberOf } from '../../model/story.ts';
import { oneLine, shellWord } from '../../model/text.ts';
import { git } from './git.ts';
import { fetchRefs, type Remote, updateRefs } from './remote.ts';

const CLAIMS = 'refs/handrail/claims/';
const MOST_ATTEMPTS = 3;

/** One claim covers all of a repository's loops. No story can have this name. */
export const LOOPS_CLAIM = '_loops';

export interface Claimant {
  owner: string;
  /** Tells one checkout from another, since the same person on two machines would also build it twice. */
  checkout: string;
}

export interface Claim {
  story: string;
  /** Differs for each hand-off, so that the late release of one cannot free the next. */
  turn: string;
  /** Checkouts on homes that have gone, whose claim a person has said to take. */
  takenFrom?: string[];
}

/**
 * Claims all of the stories or none, and returns the commit that holds each claim.
 * A claim is a ref on the remote, which git lets only one of several racers create.
 */
export async function claimStories(
  remote: Remote,
  me: Claimant,
  claims: readonly Claim[],
): Promise<Map<string, string>> {
  const commits = new Map<string, string>();
  const tree = await git(remote.place, ['mktree'], { input: '' });
  for (const { story, turn } of claims) {
    // With no time in it, a command that is run twice makes the same claim.
    const signature = 'Handrail <> 0 +0000';
    const input = `tree ${tree}\nauthor ${signature}\ncommitter ${signature}\n\n${JSON.stringify({ ...me, story, turn })}\n`;
    commits.set(story, await git(remote.place, ['hash-object', '-t', 'commit', '-w', '--stdin'], { input }));
  }

  let held = new Map<string, Claimant & { commit: string }>();
  for (let attempt = 0; attempt < MOST_ATTEMPTS; attempt++) {
    const updates = [...commits].map(([story, to]) => ({ ref: CLAIMS + story, from: held.get(story)?.commit, to }));
    if (await updateRefs(remote, updates)) return commits;
    held = await readClaims(remote);
    for (const { story, takenFrom = [] } of claims) {
      const holder = held.get(story);
      if (holder && ![me.checkout, ...takenFrom].includes(holder.checkout)) throw taken(remote, story, holder, me);
    }
  }
  throw new HandrailError('outside', `${remote.name} did not take the claim on the story.`, 'Try again.');
}

/** Frees the claims that are still these. */
export async function releaseClaims(remote: Remote, commits: Iterable<[story: string, commit: string]>): Promise<void> {
  for (const [story, from] of commits) await updateRefs(remote, [{ ref: CLAIMS + story, from, to: undefined }]);
}

/** Who has the claim, if it was freed and taken from another checkout. */
export async function rivalFor(remote: Remote, story: string, checkout: string): Promise<string | undefined> {
  const holder = (await readClaims(remote)).get(story);
  return holder && holder.checkout !== checkout ? holder.owner : undefined;
}

/** Tells who has each story that this checkout claimed, unless it still has. A claim that is gone was freed, or taken and used up. */
export async function takersOf(remote: Remote, checkout: string): Promise<(story: string) => string | undefined> {
  const claims = await readClaims(remote);
  return (story) => (claims.get(story)?.checkout === checkout ? undefined : (claims.get(story)?.owner ?? 'Someone'));
}

async function readClaims(remote: Remote) {
  const copies = `refs/handrail/remotes/${remote.name}/claims/`;
  await fetchRefs(remote, [[CLAIMS, copies]]);
  const listing = await git(remote.place, ['for-each-ref', '--format=%(refname) %(objectname) %(subject)', copies]);
  return new Map(
    [...listing.matchAll(/^(\S+) (\S+) (.*)$/gm)].map(([, ref = '', commit = '', subject = '']) => {
      const { owner = 'someone', checkout } = Object(jsonOrUndefined(subject));
      return [ref.slice(copies.length), { owner: oneLine(String(owner), 80), checkout, commit }];
    }),
  );
}

function taken({ name }: Remote, story: string, { owner }: Claimant, me: Claimant): HandrailError {
  const isLoops = story === LOOPS_CLAIM;
  return new HandrailError(
    'blocked',
    `${isLoops ? 'The loops are' : `${issueNumberOf(story) ? '#' : ''}${story} is`} claimed by ${owner}${owner === me.owner ? ', from another checkout or state folder' : ''}.`,
    `${isLoops ? 'They run on that machine. To take them over' : 'It is free again when that story ships or is cancelled. If it was abandoned'}, run: git push ${name} ${shellWord(`:${CLAIMS}${story}`)}`,
  );
}
