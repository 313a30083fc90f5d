// Keeps the issue's comment and the pull request's description in step with a story. No step waits for this.
import { join } from 'node:path';
import { sha256 } from '../../../model/digest.ts';
import { messageOf } from '../../../model/errors.ts';
import { description, statusComment } from '../../../model/github/posts.ts';
import { Held } from '../../../model/hold.ts';
import { refOf, type StoryRecord, workflowIdOf } from '../../../model/record.ts';
import type { GitHubTerms } from '../../../model/terms.ts';
import { gitHub } from '../../github/client.ts';
import { putComment } from '../../github/issues.ts';
import { persistently } from '../../github/persistently.ts';
import { updateDescription } from '../../github/pull-requests.ts';
import { inTurn } from '../../runner/turns.ts';
import { readJson, writeJson } from '../../state/files.ts';
import { handOffFolder } from '../../state/records.ts';
import type { LiveStory } from '../live-story.ts';

/** Digests of what was last written. */
interface Posted {
  commentId?: number;
  comment?: string;
  description?: string;
}

const isDue = new Set<LiveStory>();
const isRunning = new Set<LiveStory>();

/** Changes that come while GitHub is being written to share the next write. */
export async function mirror(story: LiveStory): Promise<void> {
  if (!story.record.github) return;
  isDue.add(story);
  if (isRunning.has(story)) return;
  isRunning.add(story);
  while (isDue.delete(story)) await persistently(story.story, () => writePosts(story));
  isRunning.delete(story);
}

async function writePosts(story: LiveStory): Promise<void> {
  const { record } = story;
  if (record.stopping || record.ending || record.due === 'close') return;
  const { github: access, story: text, secrets } = story.terms;
  const pr = record.github?.pr;
  if (!access) return;
  const ours = pr && description(record, text, secrets);
  if (pr && ours) await once(record, 'description', ours, () => updateDescription(gitHub(access), pr.number, ours));
  await writeComment(record, access);
}

export async function writeComment(record: StoryRecord, access: GitHubTerms): Promise<void> {
  const issue = record.github?.issue;
  if (!issue) return;
  const body = statusComment(record);
  await once(record, 'comment', body, async (posted) => {
    posted.commentId = await putComment(gitHub(access), {
      issue,
      login: access.login,
      body,
      knownId: posted.commentId,
    });
  });
}

function once(
  record: StoryRecord,
  post: 'comment' | 'description',
  text: string,
  write: (posted: Posted) => Promise<void>,
) {
  const path = join(handOffFolder(refOf(record)), 'posted.json');
  return inTurn(`posts ${workflowIdOf(refOf(record))}`, {}, async () => {
    const posted = readJson<Posted>(path) ?? {};
    if (posted[post] === sha256(text)) return;
    // What GitHub refuses, as on a locked issue, is not tried again until there is something new to say.
    await write(posted).catch((error: unknown) => {
      if (error instanceof Held) throw error;
      console.error(`Could not write the ${post} for ${record.story}: ${messageOf(error)}`);
    });
    writeJson(path, { ...posted, [post]: sha256(text) }, { disposable: true });
  });
}
