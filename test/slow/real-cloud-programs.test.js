import { once } from 'node:events';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { held, right, withClouds, wrong } from '../support/clouds.js';
import { inLargePackages } from '../support/large-packages.js';
import { writeFiles } from '../support/machine.js';
import { useMachine } from '../support/project.js';
import { olderCodex, pinnedAmp } from '../support/real-agents.js';
import { projectRoot } from '../support/temporal.js';

const machine = useMachine();
const pinned = (name) => inLargePackages('.bin', name);

const SIGN_IN = /need a claude\.ai sign-in|Sign in with ChatGPT|Not signed in|amp login|failed: 401/;

const PROGRAMS = {
  claude: async () => pinned('claude'),
  codex: async () => pinned('codex'),
  'older codex': olderCodex,
  amp: pinnedAmp,
};

/** Whatever a program would send to its maker gets a 401 on loopback. */
async function signedOut(project) {
  const server = createServer((_request, response) => response.writeHead(401).end()).listen(0, '127.0.0.1');
  server.on('connect', (_request, socket) => socket.on('error', () => {}).end('HTTP/1.1 403 Forbidden\r\n\r\n'));
  await once(server, 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  const HOME = machine.folder('home');
  const settings = { hasCompletedOnboarding: true, projects: { [project.path]: { hasTrustDialogAccepted: true } } };
  writeFiles(HOME, { '.claude.json': JSON.stringify(settings) });
  return {
    PATH: machine.bin,
    HOME,
    HTTPS_PROXY: url,
    HTTP_PROXY: url,
    NO_PROXY: '127.0.0.1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    AMP_URL: url,
    AMP_API_KEY: 'sgamp_invented',
    AMP_SKIP_UPDATE_CHECK: '1',
  };
}

const isAboutItself = ({ args }) => /^(?:--version|--help|status)$/.test(args.at(-1));

describe.each(Object.keys(PROGRAMS))('the real %s', (maker) => {
  test('parses every flag of every command line, and gets as far as its sign-in', async () => {
    const program = await PROGRAMS[maker]();
    const { project, cloud, agent, build, hasTurns } = await withClouds(machine, maker, {
      plan: [wrong(), held(right())],
      config: { agent: { claude: { model: 'opus' }, amp: { model: 'high' } } },
    });
    // So that Amp's search is used too.
    cloud.faults = maker === 'amp' ? ['lose'] : [];
    await build('--detach');
    await hasTurns(2);
    await project.run(['cancel', '1']);
    cloud.faults = ['drop'];
    await project.decide('env', 'probe', agent);

    const env = await signedOut(project);
    const shapeOf = ({ args }) => args.map((arg) => arg.replace(/=.*/s, '').replace(/.*\d.*/, 'ID')).join(' ');
    const commands = new Map(
      cloud.commands.filter((each) => !isAboutItself(each)).map((each) => [shapeOf(each), each]),
    );
    expect(commands.size).toBe({ claude: 3, codex: 3, 'older codex': 3, amp: 7 }[maker]);
    for (const [shape, { args, stdin, isTerminal }] of commands) {
      const output = async (words) => {
        const terminal = isTerminal ? [process.execPath, join(projectRoot, 'dist/in-terminal.js')] : [];
        const [file, ...rest] = [...terminal, program, ...words];
        const cwd = isTerminal ? project.path : env.HOME;
        return (await execa(file, rest, { cwd, env, extendEnv: false, input: stdin, all: true, reject: false })).all;
      };
      const [given, wrongly] = await Promise.all([output(args), output([...args, '--no-such-flag'])]);
      expect(given, shape).toMatch(SIGN_IN);
      // A wrong flag in last place is met first, so all before it were parsed.
      expect(wrongly, shape).toMatch(/(?:unknown option|unexpected argument) '--no-such-flag'/);
    }
  });

  test('is detected, and its sign-in error is known to have started nothing', async () => {
    const program = await PROGRAMS[maker]();
    const { project, agent, bin, build } = await withClouds(machine, maker);
    const both = machine.folder('agents');
    // Only the answer about signing in is the stand-in's, as if the sign-in had expired since.
    const script = `#!/bin/sh\ncase "$*" in "auth status" | "login status") exec '${bin}/${agent}' "$@" ;; esac\nexec '${program}' "$@"\n`;
    writeFiles(both, { [agent]: script });
    Object.assign(project.env, await signedOut(project), { PATH: `${both}:${machine.bin}` });
    const { json } = await build();
    expect(json).toMatchObject({ status: 'failed', reason: expect.stringMatching(SIGN_IN) });
    expect(json.reason).not.toContain('not known whether');
  });
});
