import { findRepository, listBranches } from '../activities/git/repository.ts';
import { readLedger } from '../activities/ledger/read.ts';
import { editNotice } from '../activities/project/plan.ts';
import { loadProject } from '../activities/project/project.ts';
import { withCrew } from '../activities/project/terms.ts';
import { readTerms } from '../activities/state/records.ts';
import { type Route, routeOf } from '../model/cloud.ts';
import { digestOf } from '../model/digest.ts';
import { latest } from '../model/ledger.ts';
import { refOf, type StoryRecord } from '../model/record.ts';
import type { Terms } from '../model/terms.ts';
import { requireLocal } from './delegation.ts';
import { withGates } from './gates/terms.ts';
import { say } from './output.ts';
import { sayWhatIsRenewed } from './renewal-notices.ts';
import { termsOnRoute } from './story-terms.ts';

/** Work that a person sends back goes on with the config, variables and frozen text of now, since they may be the fix. */
export async function freshTerms(
  record: StoryRecord,
  asked?: Route,
  { isGated = record.chain !== undefined } = {},
): Promise<Terms> {
  const repository = await findRepository();
  const old = readTerms(refOf(record)) as Terms;
  if (record.forge || record.epic || record.repair)
    requireLocal(asked, record.repair ? 'A repair' : record.epic ? 'An epic' : 'Forge');
  if (isGated) requireLocal(asked, 'The gated chain');
  if (record.repair)
    return (await import('./repair-terms.ts')).repairTerms(
      repository,
      record.repair,
      old.story.id,
      asked?.agent ?? old.builder.name,
    );
  const [branches, ledger] = await Promise.all([listBranches(repository), readLedger(repository, [record.story])]);
  const project = await loadProject(repository, { branches, underWay: record });
  const { config } = project;
  const story = latest(ledger.stories.get(record.story), 'ready')?.story ?? old.story;
  const current = routeOf(record);
  const isReplaced = current.mode === 'local' && config.agents.builder !== old.config.agents.builder;
  const route = asked ?? (isReplaced ? { ...current, agent: config.agents.builder } : current);
  const plain = await (await termsOnRoute(repository, project, route, current))(story);
  const terms = {
    ...(record.forge || record.epic ? await withCrew(repository, project, plain) : plain),
    ...(route === current && { choice: old.choice }),
    epic: old.epic,
  };

  sayWhatIsRenewed(record, story, digestOf(config) !== digestOf(old.config));
  for (const notice of await editNotice(repository, record.story, { digest: digestOf(story) })) say(notice);
  return isGated ? withGates(repository, project, terms) : terms;
}
