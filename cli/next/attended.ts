import { keep, openChain, recall } from '../../activities/next/state.ts';
import { EXIT } from '../../model/errors.ts';
import { type Candidate, isFresh } from '../../model/next/candidates.ts';
import type { Repository } from '../../model/record.ts';
import { counted, elapsed } from '../../model/text.ts';
import { storyResult } from '../follow.ts';
import { attend } from '../gates/attend.ts';
import { type Result, say, show } from '../output.ts';
import { pick } from '../questions.ts';
import { candidateLines, candidatesText, labelOf, staleLines } from '../views/candidates.ts';
import { dispatch } from './dispatch.ts';
import { rank, rechecked, type Survey, survey } from './orient.ts';
import { unpark } from './park.ts';

/** Orient, select, dispatch, and again, for as long as the person goes on and the ceilings allow. */
export async function attendedNext(repository: Repository): Promise<Result> {
  const shipped: string[] = [];
  const ended = (outcome: string, text: string): Result => ({ json: { outcome, shipped }, text });
  for (let idle = 0; ;) {
    const chain = openChain(repository);
    if (chain) {
      const after = await attend(chain);
      if (after.ending?.kind !== 'shipped')
        return {
          json: { outcome: 'waiting', shipped, story: after.story },
          text: storyResult(after).text,
          exit: EXIT.blocked,
        };
      say(`${after.story} has shipped.\n`);
      shipped.push(after.story);
      idle = 0;
      continue;
    }

    const now = await survey(repository);
    const { max_chains, max_idle_rounds } = now.project.config.next;
    if (shipped.length >= max_chains)
      return ended(
        'ceiling',
        `That makes ${counted(shipped.length, 'chain')}, which is [next] max_chains. To go on: handrail next`,
      );
    if (idle >= max_idle_rounds)
      return ended('ceiling', `${counted(idle, 'round')} in a row started nothing, which is [next] max_idle_rounds.`);
    const candidates = await candidatesFor(now);
    if (candidates.length === 0) {
      unpark(repository, now.project.baseCommit);
      return ended('nothing', now.signals.length > 0 ? 'No signal calls for work.' : 'There is nothing to do next.');
    }

    show(`\n${candidatesText(candidates)}\n`);
    const isAllStale = candidates.every(({ signal }) => signal.stale);
    const picked = isAllStale ? undefined : await select(candidates);
    if (picked === 'later') return ended('parked', 'Nothing was picked. These wait for the next: handrail next');
    if (picked === 'again') {
      unpark(repository);
      continue;
    }
    if (picked === 'none') {
      unpark(repository, now.project.baseCommit);
      return ended('rejected', 'Nothing was started.');
    }
    // A person may take long over the choice.
    const [chosen] = picked ? rechecked([picked], await survey(repository)) : [];
    const set = recall(repository, 'parked');
    if (openChain(repository) || (set && !isFresh(set, Date.now()))) continue;
    if (chosen?.signal.stale) say(`That is stale now, since ${chosen.signal.stale}. Nothing was started.`);
    const isStarting = chosen && !chosen.signal.stale;
    if (isStarting) await dispatch(repository, chosen);
    else idle++;
    unpark(repository, isStarting ? now.project.baseCommit : undefined);
  }
}

/** The parked set if it is fresh, else a new one, which is parked until the person has answered. */
async function candidatesFor(now: Survey): Promise<Candidate[]> {
  const { repository, all, signals, problem } = now;
  const kept = recall(repository, 'parked');
  const parked = kept?.candidates.length ? kept : undefined;
  const age = parked && elapsed(Date.now() - Date.parse(parked.at));
  if (problem) say(`The decisions cannot all be read, which will pause any plan. ${problem}`);
  for (const line of staleLines(all)) say(line);
  if (parked && isFresh(parked, Date.now())) {
    say(`These were parked ${age} ago.${parked.basis === now.basis ? '' : ' The signals have changed since.'}`);
    return rechecked(parked.candidates, now);
  }
  if (parked) say(`These were parked ${age} ago, and are stale:\n${candidateLines(parked.candidates).join('\n')}`);
  const set = signals.length > 0 ? await rank(now) : undefined;
  keep(repository, 'parked', set);
  return set?.candidates ?? [];
}

/** The cursor starts on no candidate, so that a stray Enter picks none. */
async function select(candidates: readonly Candidate[]): Promise<Candidate | 'none' | 'later' | 'again'> {
  const options = candidates.map((value, index) => ({
    value,
    label: `${index + 1}. ${labelOf(value)}`,
    disabled: Boolean(value.signal.stale),
  }));
  return pick<Candidate | 'none' | 'later' | 'again'>('Which goes into the gated chain?', [
    { value: 'later', label: 'Decide later' },
    ...options,
    { value: 'again', label: 'Look again' },
    { value: 'none', label: 'None of these' },
  ]);
}
