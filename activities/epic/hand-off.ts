import type { Epic } from '../../model/epic/epic.ts';
import { newForge } from '../../model/forge/state.ts';
import { newHandOff } from '../../model/hand-off.ts';
import { type LedgerEntry, latest } from '../../model/ledger.ts';
import { refOf } from '../../model/record.ts';
import type { Story } from '../../model/story.ts';
import { git } from '../git/git.ts';
import { repositoryPlace } from '../git/pool.ts';
import { isAncestor, listBranches } from '../git/repository.ts';
import { readLedger } from '../ledger/read.ts';
import { onLocalBranch, planBuild } from '../project/plan.ts';
import { admit } from '../story/admit.ts';
import { changes, LiveStory } from '../story/live-story.ts';

export async function handOffStories(story: LiveStory, epic: Epic): Promise<void> {
  const { record, repository, terms } = story;
  const [branches, ledger] = await Promise.all([
    listBranches(repository),
    readLedger(repository, [record.story, ...epic.toStart]),
  ]);
  const baseCommit = branches.tips.get(record.branch) ?? record.baseCommit;
  if (!branches.tips.has(record.branch))
    await git(repositoryPlace(story), ['branch', '--no-track', record.branch, baseCommit]);
  const objective = [
    terms.story.title,
    terms.story.body,
    ...epic.assumptions.map((each) => `Assumed: ${each}`),
    ...story.notes,
  ]
    .filter(Boolean)
    .join('\n\n');
  const shippedBranches = (ledger.stories.get(record.story) ?? []).flatMap((entry) =>
    entry.type === 'end' && entry.status.status === 'shipped' ? entry.status.branch : [],
  );
  /** It joined an earlier branch of this epic, and that is no part of this one. */
  const isLost = async (entries: LedgerEntry[]) => {
    const { base = '', commit } = latest(entries, 'end') ?? {};
    if (!commit || !base.startsWith(`feature/${record.story}`) || shippedBranches.includes(base)) return false;
    return !(await isAncestor(repositoryPlace(story), commit, baseCommit).catch(() => false));
  };
  const planOf = async (id: string, entries = ledger.stories.get(id) ?? []) =>
    planBuild(repository, id, entries, branches, await isLost(entries));
  const plans = await Promise.all(epic.toStart.map((id) => planOf(id)));
  story.signal.throwIfAborted();

  const handOffs = plans.flatMap((plan) => {
    if (plan.action !== 'start') return [];
    const { handOff, branch = '', story: text } = onLocalBranch(plan, branches);
    const forge = text?.isComplex && newForge();
    const origin = {
      repository,
      handOff,
      base: record.branch,
      baseCommit,
      branch,
      runs: [],
      forge,
      partOf: { epic: record.story },
    };
    return newHandOff(
      origin,
      { ...terms, story: text as Story, github: undefined, epic: objective },
      'brief',
      new Date().toISOString(),
    );
  });
  await Promise.all(handOffs.map(admit));
  epic.toStart = [];
  for (const begun of handOffs.flatMap((handOff) => LiveStory.find(refOf(handOff.record)) ?? []))
    changes.emit('begun', begun);
}
