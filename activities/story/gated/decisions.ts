import { lstatSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { HandrailError } from '../../../model/errors.ts';
import { decisionFolders, isDecision } from '../../../model/gated/decisions.ts';
import { baseRefOf } from '../../../model/record.ts';
import type { Setback } from '../../../model/round.ts';
import { isWithin } from '../../../model/sandbox.ts';
import { fenced, listed } from '../../../model/text.ts';
import { repositoryPlace, type Worktree } from '../../git/pool.ts';
import { textAt } from '../../git/trees.ts';
import { readDecisions } from '../../project/decisions.ts';
import { writeChanges } from '../../project/write-files.ts';
import { landingPath, realPath } from '../../sandbox/paths.ts';
import { remove } from '../../state/files.ts';
import type { LiveStory } from '../live-story.ts';

/** Those on the base, less any that a person has superseded in this story, and those that took their place. */
export async function decisionsInForce(story: LiveStory) {
  const { record, terms } = story;
  const { decisions, problem } = await readDecisions(repositoryPlace(story), baseRefOf(record), terms.config);
  const own = record.chain?.decisions ?? [];
  const gone = own.flatMap(({ path, supersedes }) => [path, ...supersedes]);
  const kept = own.filter(({ path }) => !own.some(({ supersedes }) => supersedes.includes(path)));
  return {
    problem,
    decisions: [
      ...decisions.filter(({ path }) => !gone.includes(path)),
      ...kept.map(({ path, text }) => ({ path, text })),
    ],
  };
}

/** What a person has since pushed in a record's place is theirs too. */
function approvedRecords(story: LiveStory) {
  const { chain, github } = story.record;
  const pushed = (path: string) =>
    github?.peoplesHead ? textAt(repositoryPlace(story), github.peoplesHead, path) : undefined;
  return Promise.all(
    (chain?.decisions ?? []).map(async ({ path, text }) => ({ path, text: (await pushed(path)) ?? text })),
  );
}

/** Writes the approved records into the worktree, over whatever the builder has made of them. */
export async function writeApprovedRecords(story: LiveStory, { path: root }: Worktree): Promise<void> {
  for (const { path, text } of await approvedRecords(story)) {
    if (landingPath(join(root, dirname(path))) !== join(realPath(root), dirname(path)))
      throw new HandrailError('blocked', `${dirname(path)} has become a link, so ${path} cannot be written.`, '');
    if (!lstatSync(join(root, path), { throwIfNoEntry: false })?.isFile()) remove(join(root, path));
    writeChanges({ root }, [{ path, after: text }]);
  }
}

/** Splits what a gated story changes: its approved records are no part of the builder's, and any other record sends it back. */
export function judgeRecords(
  { record, terms }: LiveStory,
  changed: readonly string[],
): { paths: string[]; setback?: Setback } {
  const paths = changed.filter((path) => !record.chain?.decisions.some((decision) => decision.path === path));
  const folders = record.chain ? decisionFolders(terms.config) : [];
  const records = paths.filter((path) => isDecision(path) && folders.some((folder) => isWithin(path, folder)));
  if (records.length === 0) return { paths };
  return {
    paths,
    setback: {
      cause: 'scope',
      summary: `the change touches decision records that no person approved: ${listed(records)}`,
      feedback: `Only a person writes or changes a decision record. Put these back as they are on the base:\n\n${fenced(records.join('\n'))}`,
    },
  };
}

/** An ignore rule or a filter can keep an approved record out of the commit. */
export async function missingRecords(story: LiveStory, head: string): Promise<Setback | undefined> {
  for (const { path, text } of await approvedRecords(story)) {
    if ((await textAt(repositoryPlace(story), head, path)) === text) continue;
    return {
      cause: 'scope',
      summary: `the commit lacks the decision that a person approved, ${path}`,
      feedback: `Git leaves out or alters this decision record. Remove whatever makes it do so:\n\n${fenced(path)}`,
    };
  }
  return undefined;
}
