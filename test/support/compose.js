import { join } from 'node:path';
import { execa } from 'execa';
import getPort from 'get-port';
import { onTestFinished } from 'vitest';
import { parse } from 'yaml';
import { projectRoot } from './temporal.js';
import { until } from './until.js';

/** docker-compose.yml as Compose itself reads it, which needs no engine. `folder` stands for the checkout. */
export async function composeFile(folder) {
  const program = process.env.HANDRAIL_TEST_COMPOSE;
  const where = ['--file', join(projectRoot, 'docker-compose.yml'), '--project-directory', folder];
  const args = [program === 'docker' ? 'compose' : [], where, 'config', '--format', 'json'].flat();
  const { stdout, stderr } = await execa(program, args);
  // Compose prints a dollar doubled, as it is written.
  const file = JSON.parse(stdout.replaceAll('$$', '$'));
  const tuning = Object.entries(parse(file.configs.tuning.content));
  return { ...file, warnings: stderr, tuning: tuning.map(([key, [{ value }]]) => `${key}=${JSON.stringify(value)}`) };
}

/** Temporal's development server with the file's tuning, in place of the one on PostgreSQL. Returns its address. */
export async function standInCluster(machine, { tuning }) {
  const port = await getPort({ host: '127.0.0.1' });
  const args = `server start-dev --headless --ip 127.0.0.1 --port ${port} --log-level error`.split(' ');
  const settings = tuning.flatMap((setting) => ['--dynamic-config-value', setting]);
  const server = machine.exec(process.env.HANDRAIL_TEMPORAL_CLI, [...args, ...settings]);
  onTestFinished(() => server.kill('SIGKILL') && server.then(() => {}));
  let said = '';
  server.stdout.on('data', (text) => {
    said += text;
  });
  await until('the server', () => said.includes(`:${port}`), 25);
  return `127.0.0.1:${port}`;
}
