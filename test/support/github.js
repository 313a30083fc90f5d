import { expect, onTestFinished } from 'vitest';
import { StandIn } from '../github/stand-in.js';
import { createProject } from './project.js';

export const ISSUE = { title: 'Write the answer', body: '## Acceptance criteria\r\n- `answer.txt` says right\r\n' };
export const BRANCH = 'story/1-write-the-answer';
/** The number that the first pull request gets, after the one issue. */
export const PR = 2;

const configFor = ({ github, ...rest } = {}) => ({
  publish: 'github',
  github: { poll_interval: '300ms', ...github },
  ...rest,
});

/** A project whose remote is a new stand-in with one issue. The scripts are those of the story `1`. */
export async function onGitHub(machine, { config, files, issue, rules, ...roles } = {}) {
  const github = await StandIn.start(machine.folder('github'));
  // These run last to first, so the project's stories are cancelled while the stand-in is still there.
  onTestFinished(() => {
    github.stop();
    expect(github.violations).toEqual([]);
  });
  const project = await createProject(machine, {
    config: configFor(config),
    files: { '.gitignore': '.handrail\n', ...files },
  });
  await project.git('push', github.world.repository.path, 'main');
  github.world.refresh();
  await signIn(project, github, 'maintainer');
  github.rules(rules);
  github.issue({ ...ISSUE, ...issue });
  project.script('1', roles);

  const pull = (number = PR) => github.world.issue(number);
  const count = (name) => github.requests.filter((request) => request.name === name).length;
  const onRemote = (...args) => github.world.repository.git(args);
  const becomes = (expected, id = '1') =>
    expect.poll(() => project.status(id), { interval: 300 }).toMatchObject(expected);
  return { project, github, pull, count, onRemote, becomes };
}

/** Another person's clone of the same repository. */
export async function teammateOf(machine, github, { config, ...roles } = {}) {
  const project = await createProject(machine, { config: configFor(config), files: { '.gitignore': '.handrail\n' } });
  await project.git('config', 'user.name', 'Second User');
  await signIn(project, github, 'teammate');
  project.script('1', roles);
  return project;
}

async function signIn(project, github, user) {
  await project.git('remote', 'add', 'origin', github.remote);
  Object.assign(project.env, { GITHUB_API_URL: github.api, GITHUB_TOKEN: github.users[user].token });
}
