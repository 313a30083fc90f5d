import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CONFIG_PATH } from '../../model/config-path.ts';
import { sha256 } from '../../model/digest.ts';
import { errorCode, HandrailError } from '../../model/errors.ts';
import type { Repository } from '../../model/record.ts';
import { redact } from '../../model/secrets.ts';
import {
  isStoryId,
  issueNumberOf,
  MAX_STORY_BYTES,
  STORIES_FOLDER,
  STORY_EXTENSION,
  storyIdFrom,
  storyPath,
} from '../../model/story.ts';
import type { StoryFile } from '../../model/story-markdown.ts';
import { suggest } from '../../model/suggest.ts';
import { oneLine } from '../../model/text.ts';
import { namesIn } from '../state/files.ts';
import { listRecords } from '../state/records.ts';
import { misnamed, readInput } from './text-file.ts';

export function storyFileIds({ root }: Repository): string[] {
  return namesIn(join(root, STORIES_FOLDER))
    .filter((name) => name.endsWith('.md') && !name.startsWith('.'))
    .map((name) => name.slice(0, -'.md'.length));
}

/** Files that were probably meant for stories, and that are not read. */
export function strayStoryFiles({ root }: Repository): { id: string; problem: string; fix: string }[] {
  const names = namesIn(join(root, STORIES_FOLDER));
  return names
    .filter((name) => !name.endsWith('.md'))
    .map((name) => ({ name, id: name.replace(STORY_EXTENSION, '').replace(/\.txt$/i, '') }))
    .filter(({ name, id }) => id !== name && isStoryId(id) && !names.includes(`${id}.md`))
    .map(({ name, id }) => ({ id, ...misnamed(root, `${STORIES_FOLDER}/${name}`, storyPath(id)) }));
}

/** The id that a command's argument names. */
export function storyId(argument: string): string {
  const id = storyIdFrom(argument);
  if (isStoryId(id)) return id;
  throw new HandrailError(
    'input',
    `"${oneLine(argument, 80)}" is not a story id. An id is its file's name: up to 60 letters, digits and - _ . that can also name a git branch.`,
    'See the stories with: handrail story list',
  );
}

export function issueNeedsGitHub(id: string): HandrailError {
  return new HandrailError(
    'input',
    `${id} names a GitHub issue, and this repository does not publish there.`,
    `Set publish = "github" in ${CONFIG_PATH}. A story's file needs a name that is not a number.`,
  );
}

export function unknownStory(repository: Repository, id: string): HandrailError {
  const own = issueNumberOf(id) && listRecords(repository.key).find(({ github }) => github?.pr?.number === Number(id));
  if (own)
    return new HandrailError(
      'input',
      `#${id} is the pull request of the story ${own.story}.`,
      `Run: handrail status ${own.story}`,
    );
  if (issueNumberOf(id))
    return new HandrailError(
      'input',
      `#${id} is not known here.`,
      `Run: handrail build ${id}, or for a teammate's story: handrail sync`,
    );
  const stray = strayStoryFiles(repository).find((each) => each.id === id);
  if (stray) return new HandrailError('input', stray.problem, stray.fix);
  const meant = suggest(id, storyFileIds(repository));
  return new HandrailError(
    'input',
    `There is no story "${id}": ${storyPath(id)} does not exist.`,
    meant
      ? `Did you mean "${meant}"? See them all with: handrail story list`
      : 'Write one with: handrail story new "Title"',
  );
}

export function readStoryText({ root }: Repository, id: string): string | undefined {
  return readInput(root, storyPath(id), MAX_STORY_BYTES);
}

export async function readStoryFile(repository: Repository, id: string): Promise<StoryFile | undefined> {
  const text = readStoryText(repository, id);
  if (text === undefined) return undefined;
  const { parseStory } = await import('../../model/story-markdown.ts');
  // The text goes into the ledger, which is permanent.
  return { ...(await parseStory(id, redact(text))), source: sha256(redact(text)) };
}

/** Writes a new story file, and says whether the id was free. */
export function createStoryFile({ root }: Repository, id: string, markdown: string): boolean {
  mkdirSync(join(root, STORIES_FOLDER), { recursive: true });
  try {
    writeFileSync(join(root, storyPath(id)), markdown, { flag: 'wx' });
    return true;
  } catch (error) {
    if (errorCode(error) === 'EEXIST') return false;
    throw error;
  }
}
