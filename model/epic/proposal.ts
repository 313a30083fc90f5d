// From a list of stories, proposed by a person's file or by the lead, to the story files that are still to be made.
import { stringify } from 'yaml';
import * as z from 'zod';
import { inWaves } from '../dependencies.ts';
import { messageOf } from '../errors.ts';
import { readiness } from '../readiness.ts';
import type { Parsed } from '../reply.ts';
import { MAX_STORY_BYTES, type Story, slugOf } from '../story.ts';
import { parseStory } from '../story-markdown.ts';
import { quotedOutline } from '../story-template.ts';
import { oneLine } from '../text.ts';

const MOST_STORIES = 100;

export const proposedSchema = z.object({
  title: z.string().trim().min(1).max(200),
  description: z.string().default(''),
  acceptance_criteria: z.array(z.string()),
  labels: z.array(z.string()).default([]),
  depends_on: z.array(z.string()).default([]),
});

export type Proposed = z.output<typeof proposedSchema>;

export interface Surroundings {
  epic: string;
  /** The epic's stories so far. */
  existing: readonly Story[];
  /** The ids of all stories. */
  ids: readonly string[];
}

export interface NewStory {
  id: string;
  markdown: string;
}

/** Titles that differ only in case, spacing or Markdown's marks name one story. */
const keyOf = (title: string) =>
  title.normalize('NFKC').toLowerCase().replace(/[`*_]/g, '').replace(/\s+/g, ' ').trim();

/** The proposed stories whose titles the epic lacks, dependencies first. Any fault is a problem for all of them. */
export async function missingStories(
  proposed: readonly Proposed[],
  { epic, existing, ids }: Surroundings,
): Promise<Parsed<NewStory[]>> {
  const idsByTitle = new Map(existing.map(({ id, title }) => [keyOf(title), id]));
  const titles = new Map(existing.map(({ id, title }) => [id, title]));
  const taken = new Set([...ids, epic].map((id) => id.toLowerCase()));
  const fresh = new Map<string, Proposed>();
  const count = existing.length + proposed.filter(({ title }) => !idsByTitle.has(keyOf(title))).length;
  if (count > MOST_STORIES) return { problem: `it has ${count} stories, and the limit is ${MOST_STORIES}` };
  for (const story of proposed) {
    const earlier = idsByTitle.get(keyOf(story.title));
    if (earlier && fresh.has(earlier)) return { problem: `two stories have the title "${oneLine(story.title)}"` };
    if (earlier) continue;
    if (story.acceptance_criteria.length === 0)
      return { problem: `"${oneLine(story.title)}" has no acceptance criteria` };
    let id = slugOf(story.title);
    for (let number = 2; taken.has(id); number++) id = `${slugOf(story.title)}-${number}`;
    taken.add(id);
    idsByTitle.set(keyOf(story.title), id);
    titles.set(id, story.title);
    fresh.set(id, story);
  }

  const idOf = (name: string) => idsByTitle.get(keyOf(name)) ?? name.trim();
  const needs = new Map(existing.map(({ id, dependsOn = [] }) => [id, dependsOn]));
  for (const [id, { depends_on }] of fresh) needs.set(id, depends_on.map(idOf));
  const waves = inWaves(
    needs,
    ids.filter((id) => id !== epic),
    (id) => titles.get(id) ?? id,
  );
  if ('problem' in waves) return waves;

  const stories = waves.value.flat().flatMap((id) => {
    const story = fresh.get(id);
    return story ? { id, markdown: markdownOf(story, epic, needs.get(id) ?? []) } : [];
  });
  const faults = await Promise.all(
    stories.map((story) => problemsOf(story, `"${oneLine(titles.get(story.id) ?? '')}"`)),
  );
  const problems = faults.flat();
  return problems.length > 0
    ? { problem: problems.map((problem) => problem.replace(/":\d+:/, '":')).join('\n') }
    : { value: stories };
}

async function problemsOf({ id, markdown }: NewStory, file: string): Promise<string[]> {
  if (Buffer.byteLength(markdown) > MAX_STORY_BYTES) return [`${file} is over ${MAX_STORY_BYTES / 1024} KiB`];
  return parseStory(id, markdown, { file }).then(
    (story) => readiness(story).problems,
    (error) => [messageOf(error)],
  );
}

function markdownOf(
  { title, description, acceptance_criteria: criteria, labels }: Proposed,
  epic: string,
  dependsOn: readonly string[],
): string {
  const facts = stringify({
    epic,
    ...(dependsOn.length > 0 && { depends_on: dependsOn }),
    ...(labels.length > 0 && { labels }),
  });
  return `---\n${facts}---\n${quotedOutline({ title, body: description, criteria })}`;
}
