import { digestOf, sha256 } from '../../model/digest.ts';
import { HandrailError } from '../../model/errors.ts';
import type { Publication } from '../../model/github/pull-request.ts';
import { type LedgerEntry, latest, unendedHandOff } from '../../model/ledger.ts';
import type { Repository, RunEntry, StoryRecord } from '../../model/record.ts';
import type { Opening } from '../../model/round.ts';
import type { StoryStatus } from '../../model/status.ts';
import { branchOf, issueNumberOf, type Story, storyPath } from '../../model/story.ts';
import type { Branches } from '../git/repository.ts';
import { readRecord } from '../state/records.ts';
import { issueNeedsGitHub, readStoryFile, readStoryText, unknownStory } from './stories.ts';

interface About {
  id: string;
  /** What `build` should say first. */
  notices: string[];
}

export interface Start extends About {
  action: 'start';
  /** Absent for an issue that is not frozen yet. */
  story?: Story;
  handOff: number;
  goesOnFrom?: string;
  opening?: Opening;
  /** Its branch is under feature/. */
  isEpic?: boolean;
  /** These are known once it has been given its place, here or on GitHub. */
  branch?: string;
  github?: Publication;
  runs?: RunEntry[];
}

/** What `build` does about one story. */
export type Plan =
  Start | (About & ({ action: 'attach'; record: StoryRecord } | { action: 'none'; status: StoryStatus }));

export async function planBuild(
  repository: Repository,
  id: string,
  entries: LedgerEntry[],
  { tips }: Branches,
  /** The work that it shipped is gone, so it is built again. */
  isLost = false,
): Promise<Plan> {
  const record = readRecord(repository.key, id);
  const ready = latest(entries, 'ready');
  if (!ready) {
    if (record) return { id, notices: [], action: 'attach', record };
    if (issueNumberOf(id)) return { id, notices: [], action: 'start', handOff: 1 };
    if (readStoryText(repository, id) === undefined) throw unknownStory(repository, id);
    throw new HandrailError('blocked', `The story "${id}" is not Ready.`, `Run: handrail story ready ${id}`);
  }

  const notices = await editNotice(repository, id, ready);
  if (record && !record.ending) {
    if (record.storyDigest !== ready.digest) {
      notices.push(`${id} is being built from its earlier text. The next retry or reject brings in the new text.`);
    }
    return { id, notices, action: 'attach', record };
  }
  const end = latest(entries, 'end');
  const shipped = issueNumberOf(id)
    ? [`#${id} has shipped. If it was reopened with new text, run: handrail story ready ${id}`]
    : notices;
  if (!isLost && record?.ending?.kind === 'shipped' && record.storyDigest === ready.digest)
    return { id, notices: shipped, action: 'attach', record };
  if (
    !isLost &&
    end?.status.status === 'shipped' &&
    end.digest === ready.digest &&
    end.handOff > (record?.handOff ?? 0)
  ) {
    return { id, notices: shipped, action: 'none', status: end.status };
  }

  const handOff = Math.max(record?.handOff ?? 0, latest(entries, 'hand-off')?.handOff ?? 0) + 1;
  const earlier = record ? undefined : unendedHandOff(entries);
  const tip = earlier && tips.get(earlier.branch);
  const goesOnFrom = tip === earlier?.baseCommit ? undefined : tip;
  if (goesOnFrom)
    notices.push(`${id} has work on ${earlier?.branch} that this state folder does not know. It goes on from there.`);
  return {
    id,
    notices,
    action: 'start',
    story: ready.story,
    handOff,
    goesOnFrom,
    opening: goesOnFrom ? 'resume' : 'brief',
  };
}

/** Gives a story the first branch name that is free. */
export function onLocalBranch(start: Start, { tips }: Branches): Start {
  const { id, story } = start;
  if (!story || issueNumberOf(id)) throw issueNeedsGitHub(id);
  let { handOff } = start;
  while (tips.has(branchOf(story, handOff, start.isEpic))) handOff++;
  return { ...start, handOff, branch: branchOf(story, handOff, start.isEpic) };
}

type FrozenAs = { digest: string; source?: string };

/** A notice, if the story's file now says something else than the frozen text. */
export async function editNotice(repository: Repository, id: string, frozen: FrozenAs): Promise<string[]> {
  if (issueNumberOf(id) || !(await wasEdited(repository, id, frozen))) return [];
  return [
    `${storyPath(id)} has changed since it was made Ready, and the frozen text holds. To use the edit, run: handrail story ready ${id}`,
  ];
}

async function wasEdited(repository: Repository, id: string, { digest, source }: FrozenAs): Promise<boolean> {
  try {
    if (source === sha256(readStoryText(repository, id) ?? '')) return false;
    const file = await readStoryFile(repository, id);
    return file !== undefined && digestOf(file.story) !== digest;
  } catch (error) {
    if (error instanceof HandrailError) return true;
    throw error;
  }
}
