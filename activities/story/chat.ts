import { afterEvent, type ChatEvent, type Submission, takesNewerWork } from '../../model/chat/chat.ts';
import { HandrailError } from '../../model/errors.ts';
import { Held } from '../../model/hold.ts';
import { baseRefOf } from '../../model/record.ts';
import { runsBuilder } from '../../model/rules.ts';
import { currentRound, openGate } from '../../model/status.ts';
import { listed } from '../../model/text.ts';
import { git } from '../git/git.ts';
import { mergedTree } from '../git/merge.ts';
import { repositoryPlace } from '../git/pool.ts';
import { fetchBranches } from '../git/remote.ts';
import { isAncestor } from '../git/repository.ts';
import { connectionOf } from './github/connection.ts';
import { writeLedger } from './ledger.ts';
import type { LiveStory } from './live-story.ts';
import { page } from './page.ts';
import type { Outcome } from './step.ts';

/** Notes what the chat has done, even in the middle of a step. */
export async function noteChatEvent(story: LiveStory, event: ChatEvent): Promise<void> {
  const { record } = story;
  if (!record.chat)
    throw new HandrailError(
      'blocked',
      `${record.story} is not built in a chat.`,
      `Run: handrail status ${record.story}`,
    );
  if (event.type === 'submit' && record.rounds.some(({ submission }) => submission?.id === event.submission.id)) return;
  // Two calls at once would spend two cycles on the same work.
  const underWay = record.chat.pending ?? (openGate(record) ? undefined : currentRound(record).submission);
  if (event.type === 'submit' && underWay?.tree === event.submission.tree) return;
  record.chat = afterEvent(record.chat, event, new Date().toISOString());
  if (event.type === 'ask') page(story, record, `question ${record.chat.questions.length}`);
  story.save();
  if (event.type === 'answer') await writeLedger(record);
}

/** Gives the round the chat's submission. A round that is the chat's to build is held until there is one. */
export async function awaitSubmission(story: LiveStory): Promise<void> {
  const { record } = story;
  const round = currentRound(record);
  const pending = record.chat?.pending;
  if (!record.chat || round.submission || !runsBuilder(round)) return;
  if (pending) {
    const placed = await onBase(story, pending);
    // Another may have come meanwhile.
    if (record.chat.pending !== pending) return awaitSubmission(story);
    record.chat = { ...record.chat, pending: undefined, refusal: typeof placed === 'string' ? placed : undefined };
    if (typeof placed !== 'string') round.submission = { ...pending, ...placed };
  }
  if (!round.submission && record.mode === 'chat')
    throw new Held({ kind: 'chat', reason: record.chat.refusal ?? `It is with the chat in ${record.chat.checkout}.` });
}

/** What a submission makes of the base, or why the checkout must catch up first. It replaces all earlier work. */
async function onBase(story: LiveStory, { commit, head }: Submission) {
  const { record } = story;
  const { github, branch } = record;
  const place = repositoryPlace(story);
  if (github) await fetchBranches(connectionOf(story).remote, [record.base]);
  if (github?.peoplesHead && !(await isAncestor(place, github.peoplesHead, head)))
    return `A person has pushed to ${branch}, and this checkout lacks that. Commit your work on a branch, run "git pull --no-rebase ${github.remote} ${branch}", then advance again.`;
  const base = await git(place, ['rev-parse', baseRefOf(record)]);
  const { tree, conflicts } = await mergedTree(place, base, commit);
  if (!conflicts) return { merged: tree, base };
  const name = github ? `${github.remote}/${record.base}` : record.base;
  return `The work conflicts with ${name} in ${listed(conflicts)}. Run "git merge --autostash ${name}", settle the conflicts, then advance again.`;
}

/** Another builder must not start without the work that it was said to go on from. */
export async function requirePlaceable(story: LiveStory, submission: Submission): Promise<void> {
  const placed = await onBase(story, submission);
  if (typeof placed === 'string')
    throw new HandrailError(
      'blocked',
      `${story.story} stays with its chat.`,
      placed.replace('advance again', 'run this again'),
    );
}

export function overtakenByChat({ record }: LiveStory): Outcome | undefined {
  return record.chat?.pending && takesNewerWork(openGate(record))
    ? { next: { opening: 'resubmitted' }, result: 'The chat has handed in newer work.' }
    : undefined;
}
