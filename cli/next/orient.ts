import { randomBytes } from 'node:crypto';
import { requireAgent } from '../../activities/agents/find.ts';
import { requireCommittedScript } from '../../activities/agents/scripts.ts';
import { type AsideResult, draftFiles } from '../../activities/draft/folder.ts';
import { recordSpend } from '../../activities/ledger/spend.ts';
import { requireNotHalted } from '../../activities/limits/halt.ts';
import { verifyAnchors } from '../../activities/next/anchors.ts';
import { gatherSignals } from '../../activities/next/signals.ts';
import { readDecisions } from '../../activities/project/decisions.ts';
import { loadProject } from '../../activities/project/project.ts';
import { readJson } from '../../activities/state/files.ts';
import { digestOf } from '../../model/digest.ts';
import { HandrailError } from '../../model/errors.ts';
import { titleOf } from '../../model/gated/decisions.ts';
import type { Candidate, CandidateSet } from '../../model/next/candidates.ts';
import type { Repository } from '../../model/record.ts';
import { counted } from '../../model/text.ts';
import { askAside } from '../aside.ts';
import { say } from '../output.ts';

export type Survey = Awaited<ReturnType<typeof survey>>;

/** The signals as they are now, with their anchors verified. */
export async function survey(repository: Repository) {
  const project = await loadProject(repository);
  const { decisions, problem } = await readDecisions({ gitDir: repository.gitDir }, project.baseCommit, project.config);
  const all = await verifyAnchors(repository, project, await gatherSignals(repository, project, decisions));
  const signals = all.filter(({ stale }) => !stale);
  return {
    repository,
    project,
    all,
    signals,
    basis: digestOf(signals),
    decisions: decisions.map((decision) => ({ path: decision.path, title: titleOf(decision) })),
    problem,
  };
}

/** Has an agent rank the signals. A reply that cites none is an idle round, and those have a ceiling. */
export async function rank({ repository, project, signals, decisions, basis }: Survey): Promise<CandidateSet> {
  const { config } = project;
  const agent = await requireAgent(config, config.agents.builder, 'builder');
  await requireCommittedScript(repository, project, agent);
  for (let idle = 1; ; idle++) {
    requireNotHalted();
    const id = `next-${randomBytes(6).toString('hex')}`;
    const ref = { repository: repository.key, draft: id };
    say(`${agent.name} is ranking ${counted(signals.length, 'signal')}…`);
    await askAside('originate', ref, { repository, project, agent, subject: { signals, decisions } });
    const result = readJson(draftFiles(ref).result) as AsideResult<{ candidates: Candidate[]; dropped: number }>;
    await recordSpend(repository, 'loop.next', id, result.runs);
    if ('failure' in result) throw new HandrailError(result.kind, result.failure, 'Run it again: handrail next');

    const { candidates, dropped } = result.value;
    if (dropped > 0) say(`Dropped ${counted(dropped, 'candidate')} that cited no signal of its own.`);
    if (candidates.length > 0 || dropped === 0 || idle >= config.next.max_idle_rounds)
      return { format: 1, id, at: new Date().toISOString(), basis, candidates };
  }
}

/** The candidates, each marked stale if its signal is no longer as it was when it was ranked. */
export function rechecked(candidates: readonly Candidate[], { all }: Survey): Candidate[] {
  return candidates.map((candidate) => {
    const { id, version, from, anchors } = candidate.signal;
    const now = all.find((signal) => signal.id === id);
    const isSame = now && digestOf([now.version, now.from, now.anchors]) === digestOf([version, from, anchors]);
    const stale =
      now?.stale ?? (isSame ? undefined : now ? 'it has changed since it was ranked' : 'it is no longer open');
    return { ...candidate, signal: { ...candidate.signal, stale } };
  });
}
