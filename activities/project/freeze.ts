import { passedVariables } from '../../model/config.ts';
import { pick } from '../../model/environment.ts';
import { HandrailError } from '../../model/errors.ts';
import { readyEntry } from '../../model/ledger.ts';
import { readiness } from '../../model/readiness.ts';
import type { Repository } from '../../model/record.ts';
import { isPrivate, secretsIn } from '../../model/secrets.ts';
import type { Story } from '../../model/story.ts';
import type { StoryFile } from '../../model/story-markdown.ts';
import { readLedger } from '../ledger/read.ts';
import { appendToLedger } from '../ledger/write.ts';
import { configIfReadable } from './config.ts';
import { readStoryFile, unknownStory } from './stories.ts';

export interface Frozen {
  story: Story;
  /** False if this very text was frozen already. */
  changed: boolean;
  warnings: string[];
}

export async function freezeStories(repository: Repository, ids: readonly string[]): Promise<Frozen[]> {
  const files = [];
  for (const id of ids) {
    const file = await readStoryFile(repository, id);
    if (!file) throw unknownStory(repository, id);
    files.push(file);
  }
  return freeze(repository, files);
}

/** Makes stories Ready: all of them, or none if one is refused. */
export async function freeze(repository: Repository, files: readonly StoryFile[]): Promise<Frozen[]> {
  const secrets = secretsIn(pick(process.env, passedVariables(configIfReadable(repository)))).filter(isPrivate);
  const ids = files.map(({ story }) => story.id);
  const judged = files.map((file) => {
    const { story } = file;
    const { problems, warnings } = readiness(file);
    const text = [story.title, story.body, story.criteria, story.files].flat().join('\n');
    for (const [name] of secrets.filter(([, value]) => text.includes(value)))
      problems.push(
        `${file.file} holds the value of ${name}, and the ledger would keep it for good. Name the variable instead.`,
      );
    return { ...file, problems, warnings };
  });
  const problems = judged.flatMap((each) => each.problems);
  if (problems.length > 0) {
    throw new HandrailError(
      'blocked',
      problems.slice(0, 20).join('\n'),
      `Then run: handrail story ready ${ids.join(' ')}`,
    );
  }

  const ledger = await readLedger(repository, ids);
  return Promise.all(
    judged.map(async ({ story, source, warnings }) => {
      const entry = readyEntry({ story, source }, ledger.stories.get(story.id) ?? [], new Date().toISOString());
      if (entry) await appendToLedger(repository, story.id, [entry]);
      return { story, changed: entry !== undefined, warnings };
    }),
  );
}
