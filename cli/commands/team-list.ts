import { requireMembership } from '../../activities/team/state.ts';
import { type Result, table } from '../output.ts';
import { answers, teamMembers } from '../team/ask.ts';

export default async function teamList(): Promise<Result> {
  const { id } = requireMembership();
  const homes = await Promise.all(
    (await teamMembers()).map(async (home) => ({
      name: home.name,
      isThisHome: home.id === id,
      takesStories: home.takesStories,
      answers: await answers(home),
    })),
  );
  const rows = homes.map(({ name, answers, takesStories, isThisHome }) => [
    name,
    answers ? 'answers' : 'silent',
    takesStories ? 'takes stories' : 'only decides',
    isThisHome ? '(this home)' : '',
  ]);
  return { json: homes, text: table(rows) };
}
