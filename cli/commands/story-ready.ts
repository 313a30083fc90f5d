import { findRepository } from '../../activities/git/repository.ts';
import { type Frozen, freezeStories } from '../../activities/project/freeze.ts';
import { stillProposed } from '../../activities/project/proposals.ts';
import { readRecord } from '../../activities/state/records.ts';
import type { Repository } from '../../model/record.ts';
import { issueNumberOf } from '../../model/story.ts';
import { counted } from '../../model/text.ts';
import { type Result, say } from '../output.ts';
import { requirePerson } from '../people.ts';
import { storyIdsFor } from '../story-ids.ts';

export default async function storyReady(names: string[], { yes }: { yes?: boolean }): Promise<Result> {
  const repository = await findRepository();
  const ids = await storyIdsFor(repository, names);
  const proposed = await stillProposed(repository, ids);
  if (proposed.length > 0) requirePerson(`story ready ${proposed.join(' ')}`);
  const issues = ids.filter(issueNumberOf);
  const frozen = await freezeStories(
    repository,
    ids.filter((id) => !issues.includes(id)),
  );
  if (issues.length > 0) frozen.push(...(await freezeIssues(repository, issues, yes)));
  for (const warning of frozen.flatMap(({ warnings }) => warnings)) say(warning);

  const isUnderWay = (id: string) => {
    const record = readRecord(repository.key, id);
    return record !== undefined && !record.ending;
  };
  const [only] = frozen;
  const next = frozen.length === 1 && only?.changed && isUnderWay(only.story.id) ? 'retry' : 'build';
  const lines = frozen.map(({ story: { id, criteria, files }, changed }) => {
    const scope = files ? `only ${counted(files.length, 'listed path')}` : 'any file';
    const underWay = changed && isUnderWay(id) ? ' It is under way: the next retry or reject brings in this text.' : '';
    return `${id} is ${changed ? '' : 'already '}Ready: ${counted(criteria.length, 'criterion', 'criteria')}, and ${scope} may change.${underWay}`;
  });
  const json = frozen.map(({ story: { id, ...story } }) => ({ story: id, status: 'ready', ...story }));
  return {
    json: names.length > 1 ? json : json[0],
    text: `${lines.join('\n')}\nNext: handrail ${next} ${ids.join(' ')}`,
  };
}

async function freezeIssues(repository: Repository, ids: string[], yes?: boolean): Promise<Frozen[]> {
  const [{ freezeIssue }, { loadProject }] = await Promise.all([
    import('../issue-story.ts'),
    import('../../activities/project/project.ts'),
  ]);
  const project = await loadProject(repository);
  const frozen = [];
  for (const id of ids) frozen.push(await freezeIssue(repository, project, id, { yes }));
  return frozen;
}
