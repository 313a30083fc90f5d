import { existsSync } from 'node:fs';
import { requireAgent } from '../activities/agents/find.ts';
import { type AsideResult, draftFiles } from '../activities/draft/folder.ts';
import { requireNotHalted } from '../activities/limits/halt.ts';
import { loadProject, type Project } from '../activities/project/project.ts';
import { readJson, remove } from '../activities/state/files.ts';
import { withLock } from '../activities/state/lock.ts';
import type { Route } from '../model/cloud.ts';
import { sha256 } from '../model/digest.ts';
import type { Draft } from '../model/draft.ts';
import { HandrailError } from '../model/errors.ts';
import { readiness } from '../model/readiness.ts';
import type { DraftRef, Repository, RunEntry } from '../model/record.ts';
import { parseStory } from '../model/story-markdown.ts';
import { criteriaSection } from '../model/story-template.ts';
import { askAside } from './aside.ts';
import { indented, say } from './output.ts';
import { canAsk, confirm } from './people.ts';

export interface DraftOptions {
  route?: Route;
  yes?: boolean;
}

interface Subject {
  /** What a message calls it. */
  name: string;
  goal: string;
  /** What to do if the agent has only questions. */
  whenVague: string;
}

interface Drafted {
  title: string;
  criteria: string[];
  runs: RunEntry[];
}

/** Does `work` alone for this goal. Its `draft` has an agent write criteria, unless it has done so before. */
export function withDraft<Value>(
  repository: Repository,
  subject: Subject,
  options: DraftOptions & { project?: Project },
  work: (draft: () => Promise<Drafted>, files: ReturnType<typeof draftFiles>) => Promise<Value>,
): Promise<Value> {
  const ref = { repository: repository.key, draft: sha256(subject.goal.trim()).slice(0, 12) };
  const files = draftFiles(ref);
  const draft = async () => {
    if (!existsSync(files.result)) await runDrafter(repository, ref, subject.goal, options);
    return accepted(readJson<AsideResult<Draft>>(files.result) as AsideResult<Draft>, subject).catch(
      (error: unknown) => {
        remove(files.folder);
        throw error;
      },
    );
  };
  return withLock(`draft-${ref.repository}-${ref.draft}`, () => work(draft, files));
}

/** Shows drafted criteria and, on a terminal, asks. */
export async function askAboutCriteria(
  what: string,
  criteria: string[],
  { yes }: DraftOptions,
  ifNot: { problem: string; next: string },
) {
  say(`Drafted ${what}:\n\n${indented(criteriaSection(criteria))}\n`);
  if (canAsk() && !yes && !(await confirm('Build it to these criteria?')))
    throw new HandrailError('blocked', ifNot.problem, ifNot.next);
}

async function runDrafter(
  repository: Repository,
  ref: DraftRef,
  goal: string,
  { route, project }: DraftOptions & { project?: Project },
) {
  requireNotHalted();
  const loaded = project ?? (await loadProject(repository));
  const { config } = loaded;
  // Drafting reads this machine's files, whoever builds.
  const isChosen = route?.mode === 'local' && route.agent !== 'auto';
  const agent = await requireAgent(
    config,
    isChosen ? route.agent : config.agents.builder,
    route?.mode === 'cloud' ? 'drafter' : 'builder',
  );
  say(`${agent.name} is drafting acceptance criteria…`);
  await askAside('draft', ref, { repository, project: loaded, agent, subject: goal });
}

/** The draft, if it passes the same test as criteria that a person wrote. */
async function accepted(result: AsideResult<Draft>, { name, whenVague }: Subject): Promise<Drafted> {
  if ('failure' in result)
    throw new HandrailError(result.kind, result.failure, 'Run it again, or write the criteria yourself.');
  const { title, criteria, questions } = result.value;
  const isTestable =
    criteria.length > 0 && readiness(await parseStory('draft', criteriaSection(criteria))).problems.length === 0;
  if (isTestable && questions.length === 0) return { title, criteria, runs: result.runs };

  const asked =
    questions.length > 0
      ? questions
      : ['What should be different afterwards? Give an input and the result that you expect.'];
  const list = asked.map((question) => `  - ${question}`).join('\n');
  throw new HandrailError('blocked', `${name} is too vague for testable criteria. Questions:\n${list}`, whenVague);
}
