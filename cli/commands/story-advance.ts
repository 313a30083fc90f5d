import type { Active } from '../../activities/chat/checkout.ts';
import { type Work, workIn } from '../../activities/chat/work.ts';
import { git } from '../../activities/git/git.ts';
import { awaitsChat, latestSubmission, takesNewerWork } from '../../model/chat/chat.ts';
import { feedbackOf, stageOf } from '../../model/chat/stage.ts';
import { SHIPPED_COMMITS } from '../../model/commit-rules.ts';
import { EXIT, HandrailError } from '../../model/errors.ts';
import { refOf, type StoryRecord } from '../../model/record.ts';
import { currentRound, isAtRest, openGate, statusOf } from '../../model/status.ts';
import { inert, listed, shortCommit } from '../../model/text.ts';
import { askWorker } from '../../workers/request-client.ts';
import { requireActive, tell } from '../chat/active.ts';
import { claimOf, submissionOf } from '../chat/submission.ts';
import { follow, storyResult } from '../follow.ts';
import { type Result, say } from '../output.ts';
import { report } from '../views/report.ts';

/** A submission that waits is about to move the story, unless something else holds it. */
function hasSettled(record: StoryRecord): boolean {
  const isAboutToMove = record.chat?.pending && (record.hold?.kind === 'chat' || takesNewerWork(openGate(record)));
  return record.ending !== undefined || (isAtRest(record) && !isAboutToMove);
}

export default async function storyAdvance({ note, detach }: { note?: string; detach?: boolean }): Promise<Result> {
  const active = await requireActive();
  const settled = async (record: StoryRecord) => (await follow([record], { until: hasSettled }))[0] ?? record;
  let { record } = active;
  const wasUnderWay = !hasSettled(record) || record.hold?.kind === 'terminated';
  if (wasUnderWay) {
    await askWorker('build', { handOffs: [], attach: [refOf(record)] }, say);
    record = await settled(record);
  }
  if (!awaitsChat(record) && !takesNewerWork(openGate(record))) {
    const result = resultOf(record);
    return wasUnderWay ? result : { ...result, text: `Nothing was handed in.\n\n${result.text}` };
  }

  const work = await workIn({ ...active, record });
  const last = latestSubmission(record);
  // The same work again would only spend a cycle, unless it comes with an answer to the findings.
  const isJudged = work.tree === last?.tree && !record.chat?.refusal && record.lifts.every(({ at }) => at < last.at);
  const isAnswered = note && claimOf(active, note) !== last?.claim && !wasUnderWay;
  if (isJudged && (openGate(record) || (currentRound(record).opening === 'follow-up' && !isAnswered))) {
    const result = resultOf(record);
    const remark = '\n\nThis is the result for the files as they are. If the feedback is wrong, say why in a note.';
    return openGate(record) || wasUnderWay ? result : { ...result, text: result.text + remark };
  }

  await requireFit({ ...active, record }, work);
  record = await tell(record, { type: 'submit', submission: await submissionOf(active, work, note) });
  return detach
    ? { json: statusOf(record), text: `${record.story} is handed in. To follow it: handrail story advance` }
    : resultOf(await settled(record));
}

/** What is sure to come back is refused here, and spends no cycle. */
async function requireFit({ record, root }: Active, { paths, outside, leftOut, fork }: Work): Promise<void> {
  const { story, base, baseCommit, github } = record;
  if (outside.length > 0 && !github?.peoplesHead)
    throw new HandrailError(
      'blocked',
      `Nothing was handed in, since these are outside the file list of ${story}: ${listed(outside, 20)}`,
      `Put them back. To widen the list, a person edits the story, and runs: handrail story ready ${story} && handrail retry ${story}`,
    );
  if (paths.length > 0) return;
  const place = { path: root };
  const hasShipped = async () =>
    (await git(place, ['log', '-1', '--format=%h', SHIPPED_COMMITS, `${baseCommit}..${fork}`])) !== '';
  // Moving the base back must never undo a story that has shipped.
  const isOnBase =
    !github &&
    fork !== baseCommit &&
    (await git(place, ['branch', '--show-current'])) === base &&
    !(await hasShipped());
  const hints = [
    ...(leftOut.length > 0
      ? [`To include what was changed before it was activated: handrail story activate ${story} --with-changes`]
      : []),
    ...(isOnBase
      ? [
          `Commits on ${base} are the base's own. If all since ${shortCommit(baseCommit)} are this story's, run: git switch -c chat/${story} && git branch -f ${base} ${shortCommit(baseCommit)}`,
        ]
      : []),
  ];
  throw new HandrailError(
    'blocked',
    `This checkout has no change for ${story}.`,
    hints.join('\n') ||
      `See what to build: handrail story brief. If ${base} has it all already: handrail cancel ${story}`,
  );
}

function resultOf(record: StoryRecord): Result {
  const result = storyResult(record);
  if (!awaitsChat(record))
    return record.ending ? result : { ...result, text: `${report(record)}\n\n${stageOf(record).next}` };
  const feedback = feedbackOf(record);
  const { stage, next } = stageOf(record);
  const hasFailedCheck = !record.chat?.refusal && record.rounds.at(-2)?.setback?.cause === 'check';
  return {
    json: { ...statusOf(record), feedback },
    text: inert([`${record.story}: ${stage}`, feedback, next].filter(Boolean).join('\n\n')),
    exit: hasFailedCheck ? EXIT.check : EXIT.blocked,
  };
}
