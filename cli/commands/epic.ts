import { basename, dirname, resolve } from 'node:path';
import { createStories, filesFor, storiesOfEpic } from '../../activities/epic/story-files.ts';
import { findRepository, listBranches } from '../../activities/git/repository.ts';
import { loadConfig } from '../../activities/project/config.ts';
import { requireDependencies } from '../../activities/project/dependencies.ts';
import { freeze, freezeStories } from '../../activities/project/freeze.ts';
import { stillProposed } from '../../activities/project/proposals.ts';
import { readStoryFile, storyId, strayStoryFiles, unknownStory } from '../../activities/project/stories.ts';
import { readInput } from '../../activities/project/text-file.ts';
import { readRecord } from '../../activities/state/records.ts';
import { parseProposal } from '../../model/epic/proposal-file.ts';
import { HandrailError } from '../../model/errors.ts';
import { type Repository, refOf, type StoryRecord } from '../../model/record.ts';
import { redact } from '../../model/secrets.ts';
import { isStoryId, issueNumberOf, MAX_STORY_BYTES, STORY_EXTENSION, type Story } from '../../model/story.ts';
import { parseStory, type StoryFile } from '../../model/story-markdown.ts';
import { counted, listed, oneLine } from '../../model/text.ts';
import { askWorker } from '../../workers/request-client.ts';
import { type Delegation, requireLocal, requireNotDelegated, routeFrom } from '../delegation.ts';
import { exitFor, storyResult } from '../follow.ts';
import { buildStories } from '../hand-off.ts';
import { type Result, say } from '../output.ts';
import { requirePerson } from '../people.ts';
import { storyTable } from '../views/story-table.ts';

const MAX_PROPOSAL_BYTES = 1024 * 1024;

export default async function epic(
  name: string,
  { detach, ...delegation }: Delegation & { detach?: boolean },
): Promise<Result> {
  requireNotDelegated();
  const route = routeFrom(delegation);
  requireLocal(route, 'An epic');
  const repository = await findRepository();
  loadConfig(repository, await listBranches(repository));
  const file = await readEpic(repository, name);
  const { id } = file.story;
  const record = readRecord(repository.key, id);
  const underWay = record?.ending ? undefined : record;
  if (underWay && !underWay.epic)
    throw new HandrailError('blocked', `${id} is being built as one story.`, `First run: handrail cancel ${id}`);

  const named = [id, ...(await storiesOfEpic(repository, id)).map((story) => story.id)];
  if ((await stillProposed(repository, named)).length > 0) requirePerson(`epic ${id}`);
  const [frozen] = await freeze(repository, [file]);
  for (const warning of frozen?.warnings ?? []) say(warning);
  for (const { problem, fix } of strayStoryFiles(repository)) say(`${problem} ${fix}`);
  const isPastStories = underWay ? underWay.due !== 'stories' : record?.ending?.kind === 'shipped' && !frozen?.changed;
  const { ids, needs } = isPastStories ? { ids: [] } : await gatherStories(repository, id);
  if (underWay?.epic?.isAssembled) await requireNoneAdded(repository, underWay);
  if (underWay && !isPastStories) await askWorker('renewEpic', { ref: refOf(underWay), stories: ids }, say);

  const state = { needs, stories: ids, toStart: ids, members: [], assumptions: [], gaps: [] };
  const [known] = await buildStories(repository, [id], { route, detach, epic: state });
  if (!known || known.record) return epicResult(known?.record as StoryRecord);
  return { json: known.status, text: storyTable([known]), exit: exitFor(known) };
}

function epicResult(record: StoryRecord): Result {
  const result = storyResult(record);
  const { members = [], assumptions, gaps } = record.epic ?? {};
  const stories = members.map(({ story, status, costUsd }) => ({ story, status, costUsd }));
  return { ...result, json: { ...Object(result.json), stories, assumptions, gaps } };
}

/** An epic is a story's file, in the usual folder or anywhere else. */
async function readEpic(repository: Repository, name: string): Promise<StoryFile> {
  const path = resolve(name);
  const text = STORY_EXTENSION.test(name) ? readInput(dirname(path), basename(path), MAX_STORY_BYTES) : undefined;
  if (text !== undefined && !isStoryId(basename(path).replace(STORY_EXTENSION, '')))
    throw new HandrailError(
      'input',
      "An epic's id is its file's name, of up to 60 letters, digits and - _ .",
      `Rename ${oneLine(basename(path))}, then run it again.`,
    );
  const id = storyId(text === undefined ? name : basename(path));
  if (issueNumberOf(id))
    throw new HandrailError(
      'input',
      'An epic is a file, whose name is not a number.',
      'Write one with: handrail story new "Title"',
    );
  const file =
    text === undefined ? await readStoryFile(repository, id) : await parseStory(id, redact(text), { file: name });
  if (!file) throw unknownStory(repository, id);
  return file;
}

/** Two signals alone decide: whether the epic has stories, and whether there is a proposal. */
async function gatherStories(repository: Repository, epic: string) {
  const proposal = readProposal();
  if (proposal) {
    const made = await filesFor(repository, epic, proposal.stories);
    if ('problem' in made)
      throw new HandrailError(
        'input',
        `Nothing was created from ${proposal.path}: ${made.problem}`,
        `Correct it, then run: handrail epic ${epic}`,
      );
    createStories(repository, made.value);
    say(
      `Created ${counted(made.value.length, 'story', 'stories')} from ${proposal.path}${
        made.value.length > 0
          ? `: ${listed(
              made.value.map(({ id }) => id),
              100,
            )}`
          : '.'
      }`,
    );
  }
  const stories = await storiesOfEpic(repository, epic);
  if (proposal && stories.length === 0)
    throw new HandrailError(
      'input',
      `${proposal.path} proposes no story.`,
      'Add some, or unset DECOMPOSITION_PATH to have the lead write them.',
    );
  for (const story of stories) requireFree(repository, story, epic);
  await requireDependencies(repository, stories, `epic ${epic}`, epic);
  const ids = stories.map(({ id }) => id);
  for (const { warnings } of await freezeStories(repository, ids)) for (const warning of warnings) say(warning);
  return { ids, needs: proposal ? undefined : ids.length > 0 ? ('spot-check' as const) : ('decomposition' as const) };
}

async function requireNoneAdded(repository: Repository, { story: id, epic }: StoryRecord): Promise<void> {
  const proposed = await filesFor(repository, id, readProposal()?.stories ?? []);
  const all = [...(await storiesOfEpic(repository, id)), ...('value' in proposed ? proposed.value : [])];
  const added = all.map((story) => story.id).filter((each) => !epic?.stories.includes(each));
  if (added.length === 0) return;
  throw new HandrailError(
    'blocked',
    `${id} is being judged as a whole, and was assembled without ${listed(added)}.`,
    `To add to what has joined, run: handrail cancel ${id} && handrail epic ${id}`,
  );
}

function readProposal() {
  const path = process.env.DECOMPOSITION_PATH?.trim();
  if (!path) return undefined;
  const text = readInput(dirname(resolve(path)), basename(path), MAX_PROPOSAL_BYTES);
  if (text !== undefined) return { path, stories: parseProposal(text, path) };
  say(`DECOMPOSITION_PATH names ${oneLine(path)}, which is not a file, so there is no proposal.`);
  return undefined;
}

function requireFree({ key }: Repository, { id }: Story, epic: string): void {
  const record = readRecord(key, id);
  if (record && !record.ending && record.partOf?.epic !== epic)
    throw new HandrailError(
      'blocked',
      `${id} is already being built outside the epic.`,
      `Ship it, or run: handrail cancel ${id}`,
    );
}
