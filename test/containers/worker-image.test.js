import { realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { execa } from 'execa';
import getPort from 'get-port';
import { expect, onTestFinished, test } from 'vitest';
import which from 'which';
import { composeFile, standInCluster } from '../support/compose.js';
import { writeFiles } from '../support/machine.js';
import { freshMachine } from '../support/project.js';
import { projectRoot } from '../support/temporal.js';
import { IMAGE, podman } from './support.js';

const STORY = `git init --quiet --initial-branch=main project && cd project && mkdir -p .handrail/stories
cat > .handrail/config.toml <<'TOML'
checks = { test = "grep right answer.txt" }
agents = { builder = "mine", reviewer = "none" }
agent.mine.command = ["sh", "-c", "test -e /var/lib/handrail/id || touch /home/handrail/project/out || echo right > answer.txt"]
TOML
printf '# Answer\\n\\n## Acceptance criteria\\n- answer.txt says right\\n' > .handrail/stories/task.md
git add --all && git commit --quiet --message Start
handrail story ready task >&2 && handrail build task --json`;

/** Debian with this machine's Node and npm, in place of Node's own image. */
async function standInBase(machine) {
  const folder = machine.folder('base');
  const npm = dirname(dirname(realpathSync(which.sync('npm'))));
  await execa('cp', ['--recursive', process.execPath, npm, folder]);
  const { stdout: registry } = await execa('npm', ['config', 'get', 'registry']);
  writeFiles(folder, {
    Dockerfile: `FROM ${IMAGE}
      RUN apt-get update && apt-get install --yes --no-install-recommends libatomic1
      COPY node /usr/local/bin/
      COPY npm /usr/local/lib/node_modules/npm
      RUN ln -s ../lib/node_modules/npm/bin/npm-cli.js /usr/local/bin/npm
      ENV npm_config_registry=${registry}`,
  });
  await podman('build', '--network', 'host', '--tag', 'localhost/node', folder);
  return 'localhost/node';
}

test("the worker's image builds a story in the sandbox, with no more rights than docker-compose.yml gives", async () => {
  const machine = freshMachine();
  const base = await standInBase(machine);
  await podman('build', '--network', 'host', '--build-arg', `BASE=${base}`, '--tag', 'localhost/worker', projectRoot);

  const identity = ['AUTHOR', 'COMMITTER'].map((who) => `GIT_${who}_NAME=Ann\nGIT_${who}_EMAIL=ann@example.invalid\n`);
  writeFiles(machine.root, { 'worker.env': identity.join('') });
  const file = await composeFile(machine.root);
  const { environment, command, cap_drop, security_opt, volumes, healthcheck } = file.services.worker;
  const env = {
    ...environment,
    TEMPORAL_ADDRESS: await standInCluster(machine, file),
    HANDRAIL_METRICS: `127.0.0.1:${await getPort()}`,
  };
  const options = [
    ...Object.entries(env).map(([name, value]) => `--env=${name}=${value}`),
    ...cap_drop.map((name) => `--cap-drop=${name}`),
    ...security_opt.map((option) => `--security-opt=${option}`),
    ...volumes.map(({ source, target }) => `--volume=${source}:${target}`),
  ];
  const { stdout: id } = await execa('podman', ['run', '--detach', ...options, 'localhost/worker', ...command], {
    cwd: projectRoot,
  });
  onTestFinished(() => podman('rm', '--force', '--time', '0', id));
  const inside = (script) => execa('podman', ['exec', id, 'sh', '-ec', script], { reject: false });
  const health = async () => (await inside(healthcheck.test[1])).exitCode;
  await expect.poll(health).toBe(0);

  expect((await inside('id -un')).stdout).toBe('handrail');
  expect(await inside(STORY)).toMatchObject({ exitCode: 0, stdout: expect.stringContaining('"merge-ready"') });
  expect((await execa('podman', ['logs', id])).stderr).toContain('"story":"task","step":"build"');

  await podman('kill', id);
  await podman('wait', id);
  await podman('start', id);
  await expect.poll(health).toBe(0);
  expect((await inside('cd project && handrail status task --json')).stdout).toContain('"merge-ready"');
  await podman('stop', id);
  expect(await podman('wait', id)).toBe('0');
});
