// What a report says of Forge, of an epic and of a repair.
import { type Item, sliceBranch, unmergedSlices } from '../../model/forge/state.ts';
import type { StoryRecord } from '../../model/record.ts';
import { describeReceipt } from '../../model/repair/receipts.ts';
import { latestCommit, openGate } from '../../model/status.ts';
import { counted, lastLines, oneLine, shortCommit } from '../../model/text.ts';
import { table } from '../output.ts';

const PLACES: Record<Item['at'], string> = {
  waiting: 'waiting',
  writeTests: 'P2',
  proveRed: 'P2',
  implement: 'P3',
  proveGreen: 'P4',
  proved: 'passed',
  done: 'merged',
};

/** Sections, each as its title and its text. */
export function pipelineSections({ forge, epic, repair }: StoryRecord): [string, string][] {
  const slices = forge?.slices.map(({ plan, at, stuck }) => [
    plan.name,
    counted(plan.tests.length, 'test'),
    `${stuck ? 'stuck at ' : ''}${PLACES[at]}`,
  ]);
  const stories = epic?.members.map(({ story, status, costUsd }) => [
    story,
    status,
    costUsd === null ? '' : `$${costUsd.toFixed(2)}`,
  ]);
  const failure = repair?.result?.outcome !== 'passed' && (repair?.receipts.at(-1)?.failure ?? repair?.first);
  const sections: [string, string | undefined | false][] = [
    ['Slices', slices && table(slices)],
    ['Stories', stories && table(stories)],
    ['Attempts', repair?.receipts.map((receipt) => oneLine(describeReceipt(receipt), 400)).join('\n')],
    ['How it fails', failure && lastLines(failure.tail, 15)],
  ];
  return sections.filter((section): section is [string, string] => Boolean(section[1]));
}

/** The commands that make sense now, where they differ from a plain story's. */
export function pipelineSteps(record: StoryRecord): string[][] | undefined {
  const { story, branch, repair, epic, hold, ending } = record;
  if (repair && ending) {
    const again = repair.typed;
    const read = latestCommit(record)
      ? [[`git diff ${shortCommit(repair.snapshot)} ${branch}`, 'read the change']]
      : [];
    if (repair.result?.outcome === 'passed')
      return read.length > 0 ? [...read, [`${again} --apply`, 'bring it into your files']] : [];
    return [[`handrail logs ${story}`, 'see what happened'], ...read, [again, 'start again, with these receipts']];
  }
  if (openGate(record)?.kind === 'question')
    return [
      [`handrail retry ${story} --note "…"`, 'answer'],
      [`handrail approve ${story}`, 'let the lead decide'],
    ];
  const unmerged = unmergedSlices(record.forge);
  if (openGate(record) && unmerged.length > 0)
    return [
      [`handrail logs ${story}`, 'see what happened'],
      [`handrail retry ${story} [--note "…"]`, "go on, with any edits of yours in the slice's worktree or on the base"],
      [`handrail cancel ${story}`, 'stop, and keep the branches'],
    ];
  if (hold?.kind !== 'dependency') return undefined;
  return epic
    ? [
        ['handrail inbox', 'decide about its stories; it then goes on by itself'],
        [`handrail epic ${story}`, 'take up stories that were added, removed or cancelled'],
      ]
    : [
        ['handrail status', 'see where those stand'],
        [`handrail retry ${story}`, 'start it without that'],
      ];
}

/** Where a cancelled story's work is, and how to build it again. */
export function afterCancel({
  story,
  branch,
  forge,
  epic,
  partOf,
  mode,
  builder,
  chain,
  rounds,
  worktree,
}: StoryRecord): string {
  const slices = unmergedSlices(forge).flatMap((slice) => (slice.worktree ? sliceBranch(branch, slice) : []));
  const again =
    epic || partOf
      ? `To go on: handrail epic ${partOf?.epic ?? story}`
      : mode === 'chat'
        ? `To start afresh: handrail story activate ${story}`
        : `To start afresh: handrail build ${story}${chain ? ' --gated' : ''}${forge ? ' --pipeline forge' : mode === 'cloud' ? ` --delegate ${builder}` : ''}`;
  if (chain && !rounds.some(({ planning, commit }) => planning?.isApproved || commit)) return again;
  if (worktree && !rounds.some(({ commit }) => commit?.diffstat.files)) return again;
  return `Its work is kept on ${[branch, ...slices].join(', ')}. ${again}`;
}
