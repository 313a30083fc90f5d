import { expect, onTestFinished } from 'vitest';
import { CloudStandIn, verifiedText } from '../clouds/stand-in.js';
import { onGitHub } from './github.js';

/** Made at run time, so that no scanner takes it for a real one. */
export const TOKEN = ['ghp', 'aB3dE5fG7hJ9kL1mN3pQ5rS7tU9vW1xY3zA5'].join('_');

export const right = (mark = 1) => ({ files: { 'answer.txt': `right ${mark}\n` } });
export const wrong = (mark = 1) => ({ files: { 'answer.txt': `wrong ${mark}\n` } });
export const held = (step) => ({ ...step, isHeld: true });

/** A project on GitHub whose environment is verified and published, with all four clouds connected. */
export async function withClouds(machine, maker, { plan = [right()], config, isVerified = true, ...options } = {}) {
  const cloudConfig = { codex_env: 'env_1', amp_project: 'acme/widgets', poll_interval: '250ms', ...config?.cloud };
  let cloud;
  // These run last to first, so the project's stories are cancelled while the cloud is still there.
  onTestFinished(() => {
    cloud.stop();
    expect(cloud.violations).toEqual([]);
  });
  const context = await onGitHub(machine, {
    ...options,
    config: { ...config, cloud: cloudConfig, agents: { retry_delay: '100ms', ...config?.agents } },
  });
  const { project, github } = context;
  cloud = await CloudStandIn.start(github);
  Object.assign(cloud, { plan, hasOlderCodex: maker === 'older codex' });

  const bin = machine.folder('agents');
  Object.assign(project.env, cloud.connect(bin), { PATH: `${bin}:${machine.bin}` });

  const { fingerprint } = (await project.run(['env', 'apply', '--json'])).json;
  if (isVerified) project.write({ '.handrail/env-verified.toml': verifiedText(fingerprint) });
  await project.git('add', '--force', '.agents', '.claude', '.cursor', '.handrail/env.toml');
  await project.git('commit', '--message', 'Describe the environment');
  await project.git('push', github.world.repository.path, 'main');
  github.world.refresh();

  const agent = maker.replace('older ', '');
  const build = (...flags) => project.run(['build', '1', '--delegate', agent, '--json', ...flags]);
  const hasTurns = (count) => expect.poll(() => cloud.turns.length).toBe(count);
  const workBranches = () => [...github.world.repository.branches.keys()].filter((name) => name.startsWith('cloud/'));
  return { ...context, cloud, agent, bin, build, hasTurns, workBranches };
}
