import type { Branches } from '../../activities/git/repository.ts';
import { requireNotHalted } from '../../activities/limits/halt.ts';
import { originOf } from '../../activities/next/state.ts';
import { onLocalBranch, type Start } from '../../activities/project/plan.ts';
import { loadProject } from '../../activities/project/project.ts';
import { readRecord } from '../../activities/state/records.ts';
import { newForge } from '../../model/forge/state.ts';
import { type HandOff, newHandOff } from '../../model/hand-off.ts';
import type { Repository, StoryRecord } from '../../model/record.ts';
import type { Story } from '../../model/story.ts';
import type { Terms } from '../../model/terms.ts';
import { shortCommit } from '../../model/text.ts';
import { say } from '../output.ts';
import type { BuildOptions } from './options.ts';
import { admission, isForged } from './terms.ts';

/** Gives each story that is to start its branch, its terms and its first record. */
export async function prepare(repository: Repository, branches: Branches, starts: Start[], options: BuildOptions) {
  requireNotHalted();
  const project = await loadProject(repository, { branches });
  const route = options.route ?? { agent: project.config.agents.builder, mode: 'local' };
  const command = `${options.epic ? 'epic' : 'build'} ${starts.map(({ id }) => id).join(' ')}`;
  const { admit, terms } = await admission(repository, project, route, { ...options, command });
  const wanted = options.epic ? starts.map((start) => asEpic(repository, start, branches)) : starts;
  // An issue's text is known only once it is claimed.
  const placed = project.github
    ? await (await import('../start-on-github.ts')).startOnGitHub(repository, project, branches, wanted, {
        ...options,
        admit,
      })
    : wanted.map((start) => onLocalBranch(start, branches));
  if (!project.github) await admit(starts.map(({ story }) => story as Story));

  const handOffs: HandOff[] = [];
  for (const plan of placed.filter((each) => each.action === 'start')) {
    const { id, handOff, branch = '', github, goesOnFrom, opening = 'brief', runs = options.runs ?? [] } = plan;
    const picked = await originOf(repository, id);
    if (picked && !goesOnFrom) say(`${id} goes on from ${shortCommit(picked)}, as it was picked.`);
    const baseCommit = goesOnFrom ?? picked ?? project.baseCommit;
    const forge = isForged(plan.story as Story, route, options) ? newForge() : undefined;
    const origin = {
      repository,
      handOff,
      base: project.base,
      github,
      baseCommit,
      branch,
      runs,
      epic: options.epic,
      forge,
    };
    const made = newHandOff(origin, terms.get(id) as Terms, opening, new Date().toISOString());
    carryOver(made.record, branches, options);
    handOffs.push(made);
  }
  return { placed, handOffs };
}

/** What a new record keeps of the work that it goes on from: another home's feedback, and decisions that were approved. */
function carryOver(record: StoryRecord, { tips }: Branches, { sent }: BuildOptions): void {
  const { by, note, sentBack } = sent?.get(record.story)?.moved ?? {};
  if (by) record.lifts.push({ kind: 'home-gone', by, note, at: record.startedAt });
  if (sentBack && record.rounds[0]?.opening === 'pushed')
    record.rounds = [{ opening: 'pushed', feedback: sentBack, isSentBack: true }];
  const earlier = record.chain && readRecord(record.repository.key, record.story);
  if (record.chain && earlier?.chain && tips.get(earlier.branch) === record.baseCommit)
    record.chain.decisions = earlier.chain.decisions;
}

/** An epic that was cancelled goes on from the stories that had joined it. */
function asEpic({ key }: Repository, start: Start, { tips }: Branches): Start {
  const earlier = readRecord(key, start.id);
  const joined =
    earlier?.ending?.kind === 'cancelled' && earlier.epic
      ? (tips.get(earlier.branch) ?? earlier.baseCommit)
      : undefined;
  return { ...start, isEpic: true, goesOnFrom: start.goesOnFrom ?? joined };
}
