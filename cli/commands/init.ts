import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { findCommands } from '../../activities/agentenv/commands.ts';
import { findAgent } from '../../activities/agents/find.ts';
import { chooseBase, findRepository, listBranches } from '../../activities/git/repository.ts';
import { findRemote, HOW_TO_SIGN_IN } from '../../activities/github/access.ts';
import { BUILT_IN_AGENTS } from '../../model/agent.ts';
import { CONFIG_PATH } from '../../model/config-path.ts';
import { configText } from '../../model/config-template.ts';
import { inert } from '../../model/text.ts';
import { writeEditorSchema } from '../editor-schema.ts';
import { indented, type Result, table } from '../output.ts';
import { canAsk } from '../people.ts';
import { askForTest, choose } from '../questions.ts';

export default async function init({ yes }: { yes?: boolean }): Promise<Result> {
  const repository = await findRepository();
  const path = join(repository.root, CONFIG_PATH);
  if (existsSync(path)) {
    writeEditorSchema(repository, 'config');
    return {
      json: { path, created: false },
      text: `${CONFIG_PATH} exists, and was left as it is. To check it: handrail doctor`,
    };
  }
  const { base } = chooseBase(await listBranches(repository));
  const { setup, problems, ...found } = await findCommands(repository);
  const agents = await Promise.all(
    BUILT_IN_AGENTS.map(async (name) => ({ name, ...(await findAgent(name, undefined)) })),
  );
  const ready = agents.filter(({ state }) => state === 'ready').map(({ name }) => name);
  const installed = agents.filter(({ state }) => state !== 'missing').map(({ name }) => name);

  const asks = canAsk() && !yes;
  const builder =
    asks && ready.length > 1 ? await choose('Which agent builds?', ready) : (ready[0] ?? installed[0] ?? 'claude');
  const test = asks && Object.keys(found.checks).length === 0 && (await askForTest());
  const checks = test ? { test } : found.checks;
  const onGitHub = await findRemote(repository);
  const publish = onGitHub?.token ? 'github' : 'local';
  writeEditorSchema(repository, 'config');
  writeFileSync(path, configText({ base, checks, setup, builder, publish, remote: onGitHub?.remote }), { flag: 'wx' });

  const rows = [
    ['base', base],
    ...Object.entries(checks).map(([name, command]) => [`check ${name}`, command]),
    ...(setup ? [['set-up', setup]] : []),
    ['builder', builder],
    ['publish', onGitHub?.token ? `github (${onGitHub.owner}/${onGitHub.repo})` : 'local'],
  ];
  const chosen = agents.find(({ name }) => name === builder);
  const missing = [
    ...problems.map((problem) => `${inert(problem)}, so its commands are missing.`),
    Object.keys(checks).length === 0 && `No check was found. Add one under [checks] in ${CONFIG_PATH}`,
    chosen?.state === 'missing' &&
      `No agent is installed. For ${builder}: ${chosen.fix}\nAny other program can be one too: see [agent.mine] in that file.`,
    chosen?.state === 'signed-out' && `${builder} is signed out. Run: ${chosen.fix}`,
  ].filter(Boolean);
  const offer =
    onGitHub && !onGitHub.token ? [`For pull requests, set publish = "github" there. ${HOW_TO_SIGN_IN}`] : [];
  const next = `${missing.length > 0 ? 'Then' : 'Next'}: handrail build --goal "what you want"`;
  return {
    json: { path, created: true, base, publish, checks, setup: setup ?? null, builder, agents: ready },
    text: [
      `Wrote ${CONFIG_PATH}. Commit that folder to share it; it works either way.`,
      indented(table(rows)),
      ...offer,
      ...missing,
      next,
    ].join('\n'),
  };
}
