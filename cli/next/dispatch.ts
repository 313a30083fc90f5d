import { readLedger } from '../../activities/ledger/read.ts';
import { verifyAnchors } from '../../activities/next/anchors.ts';
import { keep, openChain, recall } from '../../activities/next/state.ts';
import { freezeStories } from '../../activities/project/freeze.ts';
import { loadProject } from '../../activities/project/project.ts';
import { readStoryText } from '../../activities/project/stories.ts';
import { readRecord } from '../../activities/state/records.ts';
import { sha256 } from '../../model/digest.ts';
import { HandrailError } from '../../model/errors.ts';
import { latest } from '../../model/ledger.ts';
import type { Candidate } from '../../model/next/candidates.ts';
import type { Signal } from '../../model/next/signal.ts';
import type { Repository, StoryRecord } from '../../model/record.ts';
import { storyPath } from '../../model/story.ts';
import { decide } from '../decision.ts';
import { freshTerms } from '../fresh-terms.ts';
import { storyFromGoal } from '../goal.ts';
import { buildStories } from '../hand-off.ts';
import { indented, say } from '../output.ts';
import { confirm } from '../people.ts';

/** Starts the gated chain on what a person picked. */
export async function dispatch(repository: Repository, { signal, text }: Candidate): Promise<void> {
  const { kind, story, from } = signal;
  const drafted = story ? undefined : await storyFromGoal(repository, text ?? '', { isPicked: true });
  const id = story ?? (drafted?.id as string);
  if (text) keep(repository, 'dispatched', { ...recall(repository, 'dispatched'), [sha256(text)]: id });
  if (from) keep(repository, 'origins', { ...recall(repository, 'origins'), [id]: from });
  const isDraft = !latest((await readLedger(repository, [id])).stories.get(id), 'ready');
  if (isDraft) {
    await acceptDraft(repository, id);
    await requireUnmoved(repository, signal);
  }

  if (kind === 'stuck') {
    const record = readRecord(repository.key, id) as StoryRecord;
    const terms = await freshTerms(record, undefined, { isGated: true });
    await decide(record, {
      decision: 'retry',
      question: 'Go on from this work, with a plan first?',
      terms,
      detach: true,
    });
  } else {
    await buildStories(repository, [id], { gated: { request: text }, runs: drafted?.runs, detach: true });
  }
  const record = readRecord(repository.key, id);
  if (record?.chain && !record.ending) return;
  throw new HandrailError(
    'blocked',
    `${id} was built already, or has been started without gates.`,
    `Run: handrail status ${id}`,
  );
}

/** A person may have taken long over the criteria. */
async function requireUnmoved(repository: Repository, signal: Signal): Promise<void> {
  const project = await loadProject(repository);
  const [verified] = await verifyAnchors(repository, project, [{ ...signal, from: undefined }]);
  const other = openChain(repository);
  const why = other ? `${other.story} has entered the gated chain` : verified?.stale;
  if (why) throw new HandrailError('blocked', `Nothing was started, since ${why}.`, 'Run: handrail next');
}

async function acceptDraft(repository: Repository, id: string): Promise<void> {
  say(indented(readStoryText(repository, id) ?? ''));
  if (!(await confirm('Build it to these criteria?')))
    throw new HandrailError(
      'blocked',
      'Nothing was started.',
      `Edit ${storyPath(id)}, and pick it again in: handrail next`,
    );
  await freezeStories(repository, [id]);
}
