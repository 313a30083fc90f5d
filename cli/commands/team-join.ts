import { hostname } from 'node:os';
import { text } from 'node:stream/consumers';
import { programAdapters } from '../../activities/agents/adapters.ts';
import { findRepository } from '../../activities/git/repository.ts';
import { configIfReadable } from '../../activities/project/config.ts';
import { homeId } from '../../activities/state/home.ts';
import { readMembership } from '../../activities/team/state.ts';
import { passedVariables } from '../../model/config.ts';
import { type Environment, gitEnvironment, pick, runEnvironment } from '../../model/environment.ts';
import { HandrailError } from '../../model/errors.ts';
import { homeName, newTeamKey, teamKeyIn } from '../../model/team/team.ts';
import { listed } from '../../model/text.ts';
import { readWorkerState } from '../../workers/engine-state.ts';
import { askWorker } from '../../workers/request-client.ts';
import { type Result, say } from '../output.ts';
import { requireNoAgent } from '../people.ts';

interface Flags {
  new?: boolean;
  name?: string;
  stories?: boolean;
  env: string[];
}

export default async function teamJoin(flags: Flags): Promise<Result> {
  requireNoAgent('team join');
  const earlier = readMembership();
  const given = process.env.HANDRAIL_TEAM_KEY;
  if (earlier && (flags.new || (given && teamKeyIn(given) !== earlier.key)))
    throw new HandrailError(
      'blocked',
      `This home is in a team already, as ${earlier.name}.`,
      'First run: handrail team leave',
    );
  const name = homeName(flags.name ?? earlier?.name ?? hostname().replace(/\..*/, '').slice(0, 40));
  const unset = flags.env.find((variable) => process.env[variable] === undefined);
  if (unset)
    throw new HandrailError('input', `--env names ${unset}, which is not set.`, 'Export it, and give only its name.');
  const key = flags.new ? newTeamKey() : (earlier?.key ?? teamKeyIn(given || (await askForKey())));
  const config = await findRepository().then(configIfReadable, () => undefined);
  const named = [
    ...new Set([earlier?.named ?? [], flags.env, passedVariables(config), config?.notify.webhook_env ?? []].flat()),
  ];
  const takesStories = flags.stories ?? earlier?.takesStories ?? true;
  const joining = {
    id: homeId(),
    name,
    key,
    takesStories,
    named,
    env: { ...pick(earlier?.env ?? {}, named), ...variables(named) },
  };
  const members = await askWorker('joinTeam', { joining, isNew: flags.new === true }, say);

  if (readWorkerState()?.isEmbedded)
    say('This home uses the embedded server, which no other machine can reach. For a cluster, set TEMPORAL_ADDRESS.');
  if (takesStories && !joining.env.GITHUB_TOKEN && !joining.env.GH_TOKEN)
    say('GITHUB_TOKEN is not set, so this home can take stories only while gh is signed in.');
  const others = members.flatMap((member) => (member.name === name ? [] : member.name));
  const lines = [
    `This home is ${name}${others.length > 0 ? `, in a team with ${listed(others, 10)}` : ''}.`,
    takesStories
      ? "Whoever has the team's key can run stories here, with this command's agents, GitHub token and git identity."
      : "It takes no stories. Whoever has the team's key can decide those that you build here.",
    flags.new
      ? `The key, which is as secret as an SSH key:\n\n${key}\n\nOn each other home, run: handrail team join`
      : [],
  ];
  return {
    json: { name, homes: members.map((member) => member.name), key: flags.new ? key : undefined },
    text: lines.flat().join('\n'),
  };
}

async function askForKey(): Promise<string> {
  if (!process.stdin.isTTY) return text(process.stdin);
  const answer = await (await import('@clack/prompts')).password({
    message: "The team's key:",
    output: process.stderr,
  });
  return typeof answer === 'string' ? answer : '';
}

/** A teammate's config can pass on any of these, so no other variable is kept. */
function variables(named: string[]): Environment {
  const { HANDRAIL_DELEGATED: _, ...usual } = runEnvironment(process.env, [
    ...named,
    ...Object.values(programAdapters).flatMap((adapter) => adapter.ownVariables(process.env)),
  ]);
  const own = ['GITHUB_TOKEN', 'GH_TOKEN', 'GH_CONFIG_DIR', 'GITHUB_API_URL', 'AGENT_LOOP_*'];
  return { ...gitEnvironment(process.env), ...usual, ...pick(process.env, own) };
}
