import { listBranches } from '../activities/git/repository.ts';
import { readLedger } from '../activities/ledger/read.ts';
import { loadConfig } from '../activities/project/config.ts';
import { type Plan, planBuild } from '../activities/project/plan.ts';
import { lacksPlan } from '../model/gated/chain.ts';
import type { Known } from '../model/listing.ts';
import { type Repository, refOf, type StoryRecord } from '../model/record.ts';
import { isAtRest, statusOf } from '../model/status.ts';
import { askWorker } from '../workers/request-client.ts';
import { follow } from './follow.ts';
import type { BuildOptions } from './hand-off/options.ts';
import { prepare } from './hand-off/prepare.ts';
import { reconcileFlags } from './hand-off/under-way.ts';
import { say } from './output.ts';

/** Starts the stories that are Ready and attaches to those under way. If one is refused, none starts. */
export async function buildStories(
  repository: Repository,
  ids: string[],
  options: BuildOptions = {},
): Promise<Known[]> {
  const [branches, ledger] = await Promise.all([listBranches(repository), readLedger(repository, ids)]);
  const plans = new Map<string, Plan>();
  for (const id of ids) {
    const plan = await planBuild(repository, id, ledger.stories.get(id) ?? [], branches).catch((error: unknown) => {
      // A repository that is not set up is the first thing to say.
      loadConfig(repository, branches);
      throw error;
    });
    plans.set(id, plan);
  }
  const given = [...plans.values()];
  const withChat = reconcileFlags(given, options);

  const starts = given.filter((plan) => plan.action === 'start');
  const { placed = [], handOffs = [] } = starts.length > 0 ? await prepare(repository, branches, starts, options) : {};
  for (const plan of placed) plans.set(plan.id, plan);
  for (const plan of withChat)
    plan.record = await (await import('./chat/hand-over.ts')).handOver(repository, plan.record, options.route);
  const attached = given.flatMap((plan) => (plan.action === 'attach' ? plan.record : []));
  const attach = attached.filter(({ ending }) => !ending).map(refOf);
  if (handOffs.length + attach.length > 0) await askWorker('build', { handOffs, attach }, say);

  const initial = [...attached, ...handOffs.map(({ record }) => record)];
  const records = await follow(
    initial.sort((a, b) => ids.indexOf(a.story) - ids.indexOf(b.story)),
    options.route?.mode === 'chat'
      ? { until: (record) => (record.due !== 'open' && !lacksPlan(record)) || isAtRest(record), onChange: () => {} }
      : options.detach
        ? { until: () => true, onChange: () => {} }
        : { until: isAtRest },
  );
  return [...plans.values()].map((plan) => {
    if (plan.action === 'none') return { status: plan.status };
    const record = records.find(({ story }) => story === plan.id) as StoryRecord;
    return { status: statusOf(record), record };
  });
}
