import { remove } from '../../activities/state/files.ts';
import { recordsUnderWay, repositoryKeys } from '../../activities/state/records.ts';
import { membershipPath, requireMembership } from '../../activities/team/state.ts';
import { HandrailError } from '../../model/errors.ts';
import type { Home } from '../../model/team/team.ts';
import { listed, oneLine } from '../../model/text.ts';
import { askWorker } from '../../workers/request-client.ts';
import { type Result, say } from '../output.ts';
import { requireNoAgent } from '../people.ts';
import { answers, teamMembers } from '../team/ask.ts';

export default async function teamLeave(given: string | undefined): Promise<Result> {
  requireNoAgent('team leave');
  const { name: own, id } = requireMembership();
  const name = given?.toLowerCase() ?? own;
  if (name === own) requireNoStories();
  await askWorker('removeMember', name === own ? { id } : await requireGone(name), say).catch((error: unknown) => {
    // A home must be able to leave a cluster that is no more.
    if (name !== own || !(error instanceof HandrailError)) throw error;
    say(`${error.message} A teammate can take it off the list with: handrail team leave ${own}`);
  });
  if (name === own) remove(membershipPath);
  return {
    json: { left: name },
    text: `${name} is off the team's list.${name === own ? " Other homes' stories go on, and are no longer shown here." : ' It still has the key, and is listed again if it starts. Its stories stay paused until you retry them.'}`,
  };
}

function requireNoStories(): void {
  const sent = repositoryKeys()
    .flatMap(recordsUnderWay)
    .filter(({ github }) => github);
  if (sent.length === 0) return;
  throw new HandrailError(
    'blocked',
    `This home has stories under way, which teammates would take for lost once it has left: ${listed(sent.map(({ story }) => story))}.`,
    'Have them shipped or cancelled. To take no more meanwhile: handrail team join --no-stories',
  );
}

async function requireGone(name: string): Promise<Home> {
  const home = (await teamMembers()).find((member) => member.name === name);
  if (!home)
    throw new HandrailError('input', `The team has no home "${oneLine(name, 60)}".`, 'Run: handrail team list');
  if (await answers(home))
    throw new HandrailError('blocked', `${name} still answers.`, 'On that home, run: handrail team leave');
  return home;
}
