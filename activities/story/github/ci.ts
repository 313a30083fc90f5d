import { type CiResult, describeCi, describeWait, isCleared, markOf } from '../../../model/github/ci.ts';
import type { RemoteCheck } from '../../../model/github/pull-request.ts';
import { ciFeedback } from '../../../model/prompts/github.ts';
import type { StoryRef } from '../../../model/record.ts';
import type { Commit, Setback } from '../../../model/round.ts';
import { towardGate } from '../../../model/rules.ts';
import { currentRound } from '../../../model/status.ts';
import { checksOn } from '../../github/checks.ts';
import { awaitsRerun, neverBegan, outputOf } from '../../github/jobs.ts';
import type { LiveStory } from '../live-story.ts';
import { type Outcome, setBack, takeRoundStep } from '../step.ts';
import { connectionOf } from './connection.ts';
import { backForBase, readNews } from './news.ts';

const MOST_LOGS = 4;

/** Reads CI on the head that was pushed. While it has no result, the story waits for the watcher's signal. */
export const ci = (ref: StoryRef) =>
  takeRoundStep(ref, 'ci', async (story) => {
    const round = currentRound(story.record);
    const settings = story.terms.config.github;
    const result = round.ci as CiResult;
    if (!settings.ci) result.waived ??= [];
    const news = await readNews(story);
    if ('next' in news) return news;

    const { snapshot, rules, verdict } = news;
    const isCurrent = snapshot.head === connectionOf(story).publication.pushed;
    const failed = snapshot.checks.filter(({ state, name }) => state === 'failed' && !verdict.names.includes(name));
    result.since ??= new Date().toISOString();
    result.alsoFailed = isCurrent && rules.checks.length > 0 ? failed.map(({ name }) => name) : [];
    result.isWaivable = rules.checks.length === 0;
    Object.assign(result, { state: isCleared(verdict) ? verdict.state : 'pending', names: verdict.names });
    if (isCleared(verdict)) {
      connectionOf(story).pr.seen = snapshot.fingerprint;
      return { next: towardGate(round, story.terms.reviewer !== null), result: `CI: ${result.state}.` };
    }

    const isRerun = verdict.state === 'failed' && (await rerunOnce(story, result, verdict.checks));
    const until =
      Date.parse(result.since) + (verdict.state === 'none' ? settings.ci_start_timeout : settings.ci_timeout);
    const isOpen = (isRerun || verdict.state === 'pending' || verdict.state === 'none') && Date.now() < until;
    if (verdict.state === 'failed' && !isOpen) return afterFailure(story, result, verdict.checks);
    connectionOf(story).pr.seen = snapshot.fingerprint;
    if (isOpen) {
      const what = describeWait(verdict);
      story.show('ci', `waiting for ${what}`);
      return { next: 'ci', result: `Waiting for ${what}.`, awaiting: { until: new Date(until).toISOString() } };
    }
    conclude(result, verdict.state === 'pending' ? 'timed-out' : verdict.state, verdict.checks);
    return setBack(story, setbackOf(story, result, 'ci-unsettled', verdict.checks));
  });

function conclude(result: CiResult, state: CiResult['state'], checks: readonly RemoteCheck[]): void {
  const urls = checks.flatMap(({ url }) => url || []).slice(0, MOST_LOGS);
  Object.assign(result, { state, unsettled: checks.map(markOf), urls });
}

/** Says whether the second result of any of the failed checks is still to come. */
async function rerunOnce(story: LiveStory, result: CiResult, failed: readonly RemoteCheck[]): Promise<boolean> {
  const { github } = connectionOf(story);
  const jobs = failed.flatMap(({ name, job }) => (job ? { name, job } : []));
  if (jobs.some(({ name }) => !result.rerun?.includes(name))) {
    result.rerun = [...new Set([...(result.rerun ?? []), ...jobs.map(({ name }) => name)])];
    result.since = new Date().toISOString();
  }
  const awaited = [];
  for (const job of new Map(jobs.map(({ job }) => [job.run, job])).values())
    awaited.push(await awaitsRerun(github, job));
  return awaited.includes(true);
}

async function afterFailure(story: LiveStory, result: CiResult, failed: readonly RemoteCheck[]): Promise<Outcome> {
  const { record, terms } = story;
  const { github } = connectionOf(story);
  const { fork } = currentRound(record).commit as Commit;
  const [onTip, onFork, isUnstarted] = await Promise.all([
    checksOn(github, `refs/heads/${record.base}`),
    checksOn(github, fork),
    neverBegan(github, failed[0] as RemoteCheck),
  ]);
  if (isUnstarted) {
    conclude(result, 'never-began', failed);
    return setBack(story, setbackOf(story, result, 'ci-unsettled'));
  }
  const stateOn = (checks: RemoteCheck[], { name }: RemoteCheck) =>
    ['failed', 'passed'].find((state) => checks.some((each) => each.name === name && each.state === state));
  const own = failed.filter((check) => (stateOn(onTip, check) ?? stateOn(onFork, check)) !== 'failed');

  const shown = own.length > 0 ? own : failed;
  const failures = await Promise.all(
    shown.slice(0, MOST_LOGS).map(async (check) => ({ check, output: await outputOf(github, check, terms.secrets) })),
  );
  const feedback = ciFeedback(
    failures,
    shown.slice(MOST_LOGS).map(({ name }) => name),
  );
  conclude(result, own.length > 0 ? 'failed' : 'fails-on-base', shown);
  result.names = [...new Set(shown.map(({ name }) => name))];
  if (own.length > 0 && own.every((check) => stateOn(onFork, check) === 'failed'))
    return backForBase(story, `CI failed as it did on ${record.base}, which has been mended since.`, feedback);
  return setBack(story, { ...setbackOf(story, result, own.length > 0 ? 'ci' : 'ci-unsettled'), feedback });
}

function setbackOf(
  { record }: LiveStory,
  result: CiResult,
  cause: Setback['cause'],
  checks: readonly RemoteCheck[] = [],
): Setback {
  const summary = describeCi(result, {
    head: (currentRound(record).commit as Commit).head,
    base: record.base,
    waitedMs: Date.now() - Date.parse(result.since ?? ''),
    conclusions: checks.map(({ conclusion }) => conclusion),
  });
  return { cause, summary };
}
