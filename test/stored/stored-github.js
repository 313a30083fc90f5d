import { join } from 'node:path';
import { StandIn } from '../github/stand-in.js';

/** The stand-in, with its repository on the machine's disk. */
export async function startGitHub(machine) {
  const github = await StandIn.start(join(machine.disk, 'github.git'));
  Object.assign(machine.env, { GITHUB_API_URL: github.api, GITHUB_TOKEN: github.users.maintainer.token });
  return github;
}

/** What the stand-in keeps only in memory. */
export const memoryOf = ({ api, world }) =>
  structuredClone({ api, issues: [...world.issues.values()], comments: world.comments, lastId: world.nextId() });

export function recall({ world }, { issues, comments, lastId }) {
  while (world.nextId() < lastId);
  Object.assign(world, { issues: new Map(issues.map((issue) => [issue.number, issue])), comments });
  world.refresh();
  for (const { pull } of world.pulls()) world.startCi(pull.head);
}
