// What Handrail writes on GitHub. All that an agent or a check may have chosen is defused and set as code.
import { describeFinding } from '../prompts/review.ts';
import type { StoryRecord } from '../record.ts';
import type { Round } from '../round.ts';
import { redact, type Secret } from '../secrets.ts';
import { describeCost } from '../spend.ts';
import { spendOf, statusOf } from '../status.ts';
import type { Story } from '../story.ts';
import { clip, counted, fenced, listed, oneLine } from '../text.ts';
import { defused } from './defuse.ts';

const COMMENT_MARK = '<!-- handrail:status -->';

const OPENING = '<!-- handrail:begin';
const CLOSING = '<!-- handrail:end -->';

const code = (text: string) => `\`${defused(oneLine(text, 300)).replaceAll('`', "'")}\``;
const quoted = (text: string, limit: number) => fenced(clip(defused(text), limit));

/** The one comment on a story's issue. */
export function statusComment(record: StoryRecord): string {
  const { status, cycles, pr } = statusOf(record);
  // Each edit is a request, so stages that pass in a moment are not told apart.
  const state = status === 'handed-off' || status === 'queued' ? 'working' : status;
  const cost = describeCost(spendOf(record)) || 'unknown';
  return [
    COMMENT_MARK,
    `Handrail gave this story to ${code(record.builder)}${record.mode === 'cloud' ? ', in its cloud' : ''}.`,
    '',
    '| State | Follow-ups | Cost | Pull request |',
    '| --- | --- | --- | --- |',
    `| ${state} | ${cycles} of ${record.maxCycles} | ${cost} | ${pr ? `#${pr.number}` : 'none yet'} |`,
  ].join('\n');
}

/** A loop has one comment on an issue, however often it runs. */
export function loopComment(loop: string, text: string): string {
  return `<!-- handrail:loop ${loop} -->\nAn agent wrote this, in Handrail's loop ${code(loop)}:\n\n${quoted(text, 5000)}`;
}

/** Handrail's part of the pull request's description, with the evidence for the commit that is on GitHub. */
export function description(record: StoryRecord, story: Story, secrets: readonly Secret[]): string {
  const { pushed, issue } = record.github ?? {};
  const upTo = record.rounds.findLastIndex(({ commit, ci }) => ci && commit?.head === pushed);
  const round = record.rounds[upTo];
  const claim = record.rounds.slice(0, upTo + 1).findLast(({ built }) => built)?.built?.claim;
  const findings = round?.review?.findings.map(describeFinding) ?? [];
  const parts = [
    `${OPENING} ${record.story} ${record.storyDigest} -->`,
    issue && `Closes #${issue}.`,
    '## Acceptance criteria',
    quoted(story.criteria.map((criterion, index) => `${index + 1}. ${criterion}`).join('\n'), 15_000),
    ...(round ? [`## Evidence that Handrail gathered on ${pushed}`, evidence(round)] : []),
    ...(findings.length > 0 ? ["The reviewer's findings:", quoted(findings.join('\n'), 8000)] : []),
    ...(claim ? ["## What I proved (the builder's claim, which decides nothing)", quoted(claim, 5000)] : []),
    CLOSING,
  ];
  return redact(parts.filter(Boolean).join('\n\n'), secrets);
}

function evidence({ commit, checks = [], ci, review, overruled, owned = [] }: Round): string {
  const { files = 0, added, removed } = commit?.diffstat ?? {};
  const unmet = review?.unmet.length ? `; criteria not met: ${review.unmet.join(', ')}` : '';
  const names = ci?.names.length ? ` (${listed(ci.names.map(code), 10)})` : '';
  return [
    `Change: ${counted(files, 'file')}, +${added} -${removed}`,
    ...checks.map(({ name, outcome }) => `Check ${code(name)}, in a clean worktree: ${outcome}`),
    ci?.state !== 'pending' && `CI: ${ci?.state}${names}`,
    review &&
      `Review by ${code(review.reviewer)}: ${review.verdict}${unmet}${overruled ? '; a person overruled it' : ''}`,
    owned.length > 0 &&
      `Paths with code owners: ${listed(
        owned.map(({ path }) => code(path)),
        10,
      )}`,
  ]
    .flatMap((line) => (line ? `- ${line}` : []))
    .join('\n');
}

/** A description with Handrail's part replaced. What people wrote around it stays. */
export function withDescription(whole: string, ours: string): string {
  const start = whole.indexOf(OPENING);
  const end = whole.indexOf(CLOSING, start);
  if (start === -1 || end === -1) return `${whole}\n\n${ours}`.trimStart();
  return whole.slice(0, start) + ours + whole.slice(end + CLOSING.length);
}

/** The story that a pull request was built from, if Handrail opened it. */
export function builtFrom(whole: string): { story?: string; digest?: string } {
  const [, story, digest] = new RegExp(`${OPENING} (\\S+) (\\w+) -->`).exec(whole) ?? [];
  return { story, digest };
}
