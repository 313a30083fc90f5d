import { claimStories, LOOPS_CLAIM, releaseClaims } from '../../activities/git/claims.ts';
import { remoteOf } from '../../activities/git/remote.ts';
import { findRepository } from '../../activities/git/repository.ts';
import { configIfReadable } from '../../activities/project/config.ts';
import { CONFIG_PATH } from '../../model/config-path.ts';
import { HandrailError } from '../../model/errors.ts';
import { isScheduled, loopPath } from '../../model/loops/names.ts';
import type { Applied, LoopTerms } from '../../model/loops/run.ts';
import type { Repository } from '../../model/record.ts';
import { redact } from '../../model/secrets.ts';
import { counted, inert, plainLines } from '../../model/text.ts';
import { startsAtLogin } from '../../workers/engine-state.ts';
import { askWorker } from '../../workers/request-client.ts';
import { claimant } from '../claimant.ts';
import { type LoopFile, readLoops } from '../loops/files.ts';
import { type Standing, standings } from '../loops/standing.ts';
import { loopTerms } from '../loops/terms.ts';
import { indented, paint, type Result, say } from '../output.ts';
import { confirm, requirePerson } from '../people.ts';
import { diff } from '../views/diff.ts';
import { scheduleInWords } from '../views/loops.ts';

const WHILE_AWAKE =
  'Loops run on this machine, and pause while it sleeps or its engine is stopped. A missed one then runs once.';
const AFTER_A_REBOOT = '\nTo have them outlive a reboot, run: handrail up --at-login';

export default async function loopsApply({ yes }: { yes?: boolean }): Promise<Result> {
  requirePerson('loops apply');
  const repository = await findRepository();
  const files = readLoops(repository, configIfReadable(repository)?.time.tz);
  const [terms, before] = await Promise.all([loopTerms(repository, files), standings(repository)]);
  const changes = before.map((standing) =>
    changeTo(
      standing,
      files.find(({ loop }) => loop.name === standing.name),
      terms,
    ),
  );
  // What will run by itself comes last, next to the question.
  const isScheduling = ({ change }: { change: string }) => Number(!['keep', 'none'].includes(change));
  const shown = changes.filter(({ text }) => text).sort((a, b) => isScheduling(a) - isScheduling(b));
  for (const { text } of shown) process.stderr.write(`${text}\n`);
  const [oldConfig = '', newConfig = ''] = [before.find(({ applied }) => applied)?.applied?.terms ?? terms, terms].map(
    ({ commandEnv }) => plainLines(commandEnv.HANDRAIL_GIVEN_CONFIG ?? ''),
  );
  if (oldConfig !== newConfig)
    process.stderr.write(
      `${paint('bold', `update ${CONFIG_PATH}`)}\n${indented(diff(redact(oldConfig), redact(newConfig)))}\n`,
    );
  if (
    (oldConfig !== newConfig || changes.some(({ change }) => change !== 'none')) &&
    !yes &&
    !(await confirm('Apply this?'))
  )
    throw new HandrailError('blocked', 'Nothing was applied.', 'See what runs with: handrail loops list');

  const now = Date.now();
  const loops = files.map((file): Applied => {
    const { applied, state } = before.find(({ name }) => name === file.loop.name) ?? {};
    const when = ({ loop: { cron, tz, on, filter } }: LoopFile) => JSON.stringify([cron, tz, on, filter]);
    // What it missed under another timetable, or with none, is not its to make up for.
    const goesOn = applied && isScheduled(applied) && state !== 'missing' && when(applied) === when(file);
    return {
      format: 1,
      repository,
      ...file,
      terms,
      since: goesOn ? applied.since : now,
      scheduledAt: now,
      isPaused: applied?.isPaused,
    };
  });
  const count = loops.filter(isScheduled).length;
  if (count > 0 || before.some(({ applied }) => applied && isScheduled(applied)))
    await claim(repository, terms, count > 0);
  await askWorker('applyLoops', { repository: repository.key, loops }, say);

  const named = (kind: string) => changes.flatMap(({ name, change }) => (change === kind ? name : []));
  return {
    json: {
      created: named('create'),
      updated: named('update'),
      deleted: named('delete'),
      skipped: changes.flatMap(({ name, isSkipped }) => (isSkipped ? name : [])),
    },
    text:
      count > 0
        ? `${counted(count, 'loop is', 'loops are')} scheduled, with the config and keys as they are now.\n${WHILE_AWAKE}${startsAtLogin() ? '' : AFTER_A_REBOOT}`
        : 'No loop is scheduled.',
  };
}

/** Takes the claim, or gives it up. One that a teammate has taken over is not this machine's to give up. */
async function claim(repository: Repository, { github }: LoopTerms, isKept: boolean): Promise<void> {
  if (!github) return;
  const remote = remoteOf(repository, github.remote, github);
  const claims = await claimStories(remote, await claimant(repository, github), [
    { story: LOOPS_CLAIM, turn: '' },
  ]).catch((error: unknown) => {
    if (isKept || !(error instanceof HandrailError) || error.kind !== 'blocked') throw error;
    return [];
  });
  if (!isKept) await releaseClaims(remote, claims);
}

function changeTo({ name, state, applied }: Standing, file: LoopFile | undefined, terms: LoopTerms) {
  const was = applied !== undefined && isScheduled(applied) && state !== 'missing';
  const is = file !== undefined && isScheduled({ ...file, terms });
  const isSkipped = Boolean(file?.loop.enabled) && !is;
  const isSame = JSON.stringify(applied?.loop) === JSON.stringify(file?.loop);
  const change = is !== was ? (is ? 'create' : 'delete') : isSame ? 'none' : is ? 'update' : 'keep';
  const what = is
    ? scheduleInWords(file.loop)
    : !file
      ? 'its file is gone'
      : isSkipped
        ? 'skipped, since it needs GitHub'
        : 'disabled, so it runs only by hand';
  const heading = `${paint('bold', `${change === 'none' ? 'keep' : change} ${loopPath(name)}`)}: ${what}`;
  if (change === 'none') return { name, change, isSkipped, text: isSkipped ? heading : '' };
  // A disabled loop can be run by hand, so what it would do is shown too, in short.
  const body =
    change === 'keep' && !applied
      ? `handrail ${inert(file?.loop.command.join(' ') ?? '')}`
      : file && diff(is && !was ? '' : (applied?.source ?? ''), file.source);
  return { name, change, isSkipped, text: [heading, body && indented(body)].filter(Boolean).join('\n') };
}
