import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import getPort from 'get-port';
import { expect, onTestFinished, test } from 'vitest';
import { right, withClouds } from '../support/clouds.js';
import { commandsIn, PAGES, tokensOf } from '../support/docs.js';
import { ROLES } from '../support/gated.js';
import { ISSUE, onGitHub } from '../support/github.js';
import { loopsOf } from '../support/loops.js';
import { createProject, freshMachine, RIGHT, useMachine, verdict } from '../support/project.js';
import { honestCrew, mending, projectOf, RUNNERS, repairId, STORY } from '../support/runners.js';
import { projectRoot } from '../support/temporal.js';

const machine = useMachine();
const NODE = RUNNERS['node --test'];
const NO_CI = { github: { ci: false } };
const CRITERION = '`answer.txt` says right';

const drafting = (project) => {
  project.script('goal', { drafter: [verdict({ title: 'Slug keeps digits', criteria: [CRITERION], questions: [] })] });
  project.script('slug-keeps-digits', { builder: [RIGHT] });
};

/** A project with a Ready story for each id. */
async function withStories(ids, roles = { builder: [RIGHT] }) {
  const project = await createProject(machine);
  for (const id of ids) await project.story({ id, ...roles });
  return project;
}

/** Adds issues up to the 14th. */
function withIssues({ project, github }) {
  for (let number = 2; number <= 14; number++) project.script(`${github.issue(ISSUE)}`, { builder: [RIGHT] });
  return project;
}

/**
 * For each page: the project in which its commands are typed. By a part of a command, `before` does what the page leaves
 * to the reader, and `as` changes what is typed. `exits` gives the commands' codes in turn, where any is not 0.
 */
const SCENES = {
  'README.md': async () => {
    const project = await createProject(machine, { config: null, files: { Makefile: 'test:\n\ttrue\n' } });
    drafting(project);
    return { project, before: { '--goal': () => project.configure({}) } };
  },
  'docs/building.md': async () => ({ project: await withStories(['slug-digits', 'other-story']) }),
  'docs/chat.md': async () => {
    const project = await createProject(machine, {
      files: { 'src/slug.js': '', 'CLAUDE.md': '', '.claude/settings.json': '{}' },
    });
    const chat = async () => {
      await project.run(['story', 'activate', 'slugs-keep-digits']);
      project.write({ 'src/slug.js': 'mended' });
      await project.run(['story', 'advance']);
    };
    return { project, before: { ship: chat } };
  },
  'docs/clouds.md': async () => ({
    project: withIssues(await withClouds(machine, 'cursor', { plan: [1, 2].map(right) })),
  }),
  'docs/cluster.md': async () => ({
    project: await createProject(freshMachine()),
    as: { 9464: await getPort({ host: '127.0.0.1' }) },
  }),
  'docs/configuration.md': async () => ({ project: await createProject(machine) }),
  // test/containers runs it with Podman.
  'docs/environments.md': async () => ({ project: await createProject(machine), exits: [0, 0, 4] }),
  'docs/epics.md': async () => {
    const project = await createProject(machine, { files: { '.gitignore': '.handrail\n' } });
    project.write({ '.handrail/stories/shop.md': `# A shop\n\n## Acceptance criteria\n- ${CRITERION}\n` });
    const stories = [{ title: 'cart', acceptance_criteria: [CRITERION], labels: [], depends_on: [] }];
    project.script('shop', { lead: [verdict({ stories, assumptions: [], questions: [] })] });
    project.script('cart', { builder: [RIGHT] });
    return { project };
  },
  'docs/forge.md': async () => {
    const project = await projectOf(machine, NODE);
    await project.story({ id: 'slug-digits', text: STORY, ...honestCrew(NODE) });
    return { project };
  },
  'docs/gated.md': async () => ({ project: await withStories(['slugs'], ROLES), exits: [4, 4, 0] }),
  'docs/github.md': async () => ({ project: withIssues(await onGitHub(machine, { config: NO_CI })) }),
  'docs/loops.md': async () => {
    const project = await createProject(machine);
    loopsOf(project);
    return { project };
  },
  'docs/repair.md': async () => {
    const project = await projectOf(machine, NODE, { isRed: true });
    project.script(repairId('npm test'), { builder: [mending(NODE)] });
    return { project };
  },
  'docs/sandbox.md': async () => ({ project: await createProject(machine) }),
  'docs/stories.md': async () => {
    const project = await createProject(machine);
    drafting(project);
    const text = `# Slugs keep their digits\n\n## Acceptance criteria\n- ${CRITERION}\n`;
    return {
      project,
      before: { ready: () => project.write({ '.handrail/stories/slugs-keep-their-digits.md': text }) },
    };
  },
  'docs/team.md': async () => {
    const { address } = (await machine.run(['up', '--json'])).json;
    const [home, other] = [freshMachine(), freshMachine()];
    for (const { env } of [home, other]) env.TEMPORAL_ADDRESS = address;
    const project = withIssues(await onGitHub(home, { config: NO_CI }));
    const identity = ['AUTHOR', 'COMMITTER'].map((role) => `GIT_${role}_NAME=B GIT_${role}_EMAIL=b@example.invalid`);
    const elsewhere = `HANDRAIL_HOME='${other.env.HANDRAIL_HOME}' ${identity.join(' ')}`;
    return {
      project,
      as: {
        'handrail team join --name': `${elsewhere} handrail team join --env SCRIPTS --name`,

        // 12 has shipped by then.
        'retry 12': 'retry 13',
      },
    };
  },
};

/** A line with `…` wants a key or a server of the reader's. The reference's examples each want a state of their own. */
const runnableIn = (page) => commandsIn(page).filter((line) => page !== 'docs/commands.md' && !/…|^docker/.test(line));

test.each(PAGES.filter((page) => runnableIn(page).length > 0))(
  'the commands of %s work as it shows them',
  async (page) => {
    const { project, before = {}, exits = [], as = {} } = await SCENES[page]();
    project.machine.putOnPath();
    for (const [index, line] of runnableIn(page).entries()) {
      for (const [part, prepare] of Object.entries(before)) if (line.includes(part)) await prepare();
      const typed = Object.entries(as).reduce((text, [part, other]) => text.replace(part, other), line);
      const { exitCode, screen } = await agreeingIn(project.terminal(['-c', typed], { command: ['sh'] }));
      expect(exitCode, `${line}\n${screen}`).toBe(exits[index] ?? 0);
    }
  },
);

/** Says yes to each question, and takes the default of each list. */
async function agreeingIn(terminal) {
  onTestFinished(() => terminal.kill());
  const answered = new Set();
  const timer = setInterval(() => {
    const [, question, options] = /◆ {2}(.*)\n(.*)[^◆]*$/.exec(terminal.screen()) ?? [];
    if (!options || answered.has(question)) return;
    answered.add(question);
    terminal.type(options.includes('Yes') ? 'y' : '\r');
  }, 25);
  return terminal.exited.finally(() => clearInterval(timer));
}

test('every command and flag that the docs mention exists', async () => {
  const root = (await machine.run(['--help', '--json'])).json;
  const faultsOf = (mention) => {
    const words = mention.replace(/"[^"]*"|'[^']*'/g, 'text').split(/[\s[\]]+/);
    let command = root;
    while (command.commands.length > 0 && /^[a-z]+$/.test(words[0] ?? '')) {
      const wanted = `${command.command} ${words.shift()}`;
      command = command.commands.find((each) => each.command === wanted);
      if (!command) return [mention];
    }
    const known = [...command.options.flatMap(({ flags }) => flags.split(/,? /)), '--help', '--json', '--version'];
    return words.some((word) => /^--?[a-z]/.test(word) && !known.includes(word)) ? [mention] : [];
  };
  const mentions = PAGES.flatMap(tokensOf)
    .flatMap(({ type, info, content }) => (type === 'code_inline' || info === 'sh' ? content.split('\n') : []))
    .flatMap((line) => line.match(/(?<=(?:^|[ (])handrail )[^#&|)]+/g) ?? []);
  expect(mentions.length).toBeGreaterThan(200);
  expect(['stroy list', 'story list --all', 'build "a --b"'].flatMap(faultsOf)).toHaveLength(2);
  expect(mentions.flatMap(faultsOf)).toEqual([]);
});

test('every link leads to a page and a heading', () => {
  const anchorsOf = (page) =>
    tokensOf(page)
      .filter((_, index, tokens) => tokens[index - 1]?.type === 'heading_open')
      .map(({ content }) =>
        content
          .toLowerCase()
          .replace(/[^\w -]/g, '')
          .replaceAll(' ', '-'),
      );
  const isBroken = (page, url) => {
    const [path, anchor] = url.split('#');
    const target = path ? join(dirname(page), path) : page;
    return !existsSync(join(projectRoot, target)) || (anchor && !anchorsOf(target).includes(anchor));
  };
  const links = PAGES.flatMap((page) =>
    tokensOf(page)
      .map((token) => token.attrGet('href') ?? token.attrGet('src'))
      .flatMap((url) => (url && !/^http/.test(url) ? [[page, url]] : [])),
  );
  expect(links.length).toBeGreaterThan(100);
  expect(links.filter((link) => isBroken(...link))).toEqual([]);
});

test('the references and schemas are those that the code gives', async () => {
  const checked = await machine.exec(process.execPath, ['scripts/reference.js', '--check'], { cwd: projectRoot });
  expect(checked).toMatchObject({ exitCode: 0, stderr: '' });
});
