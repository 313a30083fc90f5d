import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Ajv from 'ajv';
import { parse } from 'smol-toml';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createProject, RIGHT, useMachine, WRONG } from '../support/project.js';
import { projectRoot } from '../support/temporal.js';

const machine = useMachine();
machine.putOnPath();

test('every command has examples of its own, and help as text and as JSON', async () => {
  const all = (command) => [command, ...command.commands.flatMap(all)];
  const commands = all((await machine.run(['--help', '--json'])).json);
  expect(commands.length).toBeGreaterThan(60);
  const lacking = ({ command, examples }) => !examples.length || !examples.every((each) => each.startsWith(command));
  expect(commands.filter(lacking)).toEqual([]);
  for (const words of [[], ['loops'], ['loops', 'pause']]) {
    const { exitCode, stdout } = await machine.run([...words, '--help']);
    expect([exitCode, stdout]).toEqual([
      0,
      expect.stringContaining(`Examples:\n  ${['handrail', ...words].join(' ')}`),
    ]);
  }
});

test.each([
  ['story redy x', 'Did you mean "handrail story ready"?', 'handrail story --help'],
  ['ready x', 'Did you mean "handrail story ready"?', 'handrail --help'],
  ['story ship x', 'Did you mean "handrail ship"?', 'handrail story --help'],
  ['apply', '"handrail loops apply" or "handrail env apply"', 'handrail --help'],
  ['build --gatd', 'Did you mean --gated?', 'handrail build --help'],
  ['completion csh', 'bash, zsh, fish', 'handrail completion --help'],
  ['ship', "argument 'story'", 'handrail status'],
  ['loops', 'No command is named.', 'listed'],
])('handrail %s is refused, with what was meant', async (words, error, next) => {
  expect(await machine.run([...words.split(' '), '--json'])).toMatchObject({
    exitCode: 2,
    json: { error: expect.stringContaining(error), next: expect.stringContaining(next) },
  });
});

test('completion offers what fits the place, and 80 columns break no word or command', async () => {
  const project = await createProject(machine, { config: { review: { max_cycles: 0 } } });
  const long = 'a-story-whose-id-is-long-enough-to-push-a-command-too-far';
  await project.story({ id: 'good', builder: [RIGHT] });
  const claim = Array(12).fill('unmistakable').join(' ');
  await project.story({ id: long, builder: [`${WRONG}; echo '## What I proved'; echo ${claim}`] });
  project.write({ '.handrail/stories/draft.md': '# Later', 'loops/digest.toml': '', 'loops/a $(b).toml': '' });
  await project.run(['build', 'good', long]);

  for (const [line, expected] of Object.entries({
    sta: ['status'],
    'team se': [],
    'ship ': ['good'],
    'logs -f ': [long, 'draft', 'good'],
    'build good ': [long, 'draft'],
    'reject --note good ': [long, 'good'],
    'reject --note ': [],
    'ship good ': [],
    'build --pipeline ': ['single', 'forge'],
    'build --delegate c': ['claude', 'codex', 'cursor'],
    'story ready --': ['--yes', '--help', '--version', '--json'],
    'loops run ': ['digest'],
    'hosts install co': ['codex', 'copilot'],
  })) {
    const { json } = await project.run(['--json', 'complete', '--', ...line.split(' ')]);
    expect([line, json.map(({ value }) => value)]).toEqual([line, expected]);
  }

  const { screen } = await project.terminal(['status', long], { columns: 80 }).exited;
  const tooLong = screen.split('\n').filter((line) => line.length > 80);
  expect(tooLong.filter((line) => !/^(?:Worktree| +handrail )/.test(line))).toEqual([]);
  expect(screen).toContain(`  handrail retry ${long} [--note "…"]`);
  expect(screen.match(/^ {2}>(?: unmistakable)+$/gm)).toHaveLength(3);
});

describe.each([
  ['bash', ['--norc'], 'eval "$(handrail completion bash)"'],
  ['zsh', ['-f'], 'autoload compinit; compinit -u; eval "$(handrail completion zsh)"'],
  ['fish', ['--no-config'], 'handrail completion fish | source'],
])('in %s', (shell, flags, setUp) => {
  test('Tab completes commands, flags, stories and files, and runs nothing that was typed', async () => {
    const project = await createProject(machine, { files: { '.handrail/stories/slugs.md': '# A: b', 'goals.md': '' } });
    const command = [process.env[`HANDRAIL_TEST_${shell.toUpperCase()}`] ?? shell, ...flags];
    const terminal = project.terminal([], { command, env: { TERM: 'dumb' } });
    onTestFinished(() => terminal.kill());
    // Each line, once it is completed, is given to a command that notes it.
    const noted = (keys) => `${keys}\x01echo >> "$SCRIPTS/lines" \r`;
    const lines = ['handrail stor\tread\t--y\tslu\t', 'handrail epic goa\t'];
    terminal.type(`${setUp}; touch "$SCRIPTS/ready"\r`);
    await expect.poll(() => project.noted('ready')).toEqual(['']);
    terminal.type(`handrail logs "$(touch ran)" \t\x15${lines.map(noted).join('')}`);
    await expect
      .poll(() => project.noted('lines'))
      .toEqual(['handrail story ready --yes slugs', 'handrail epic goals.md']);
    expect(readdirSync(project.path)).not.toContain('ran');
  });
});

test('the files that init writes name schemas that accept them, explain each setting and refuse mistakes', async () => {
  const project = await createProject(machine, { config: null, files: { Makefile: 'test:\n\ttrue\n' } });
  await project.run(['init']);
  await project.run(['loops', 'init']);
  const loops = readdirSync(join(project.path, 'loops')).map((name) => `loops/${name}`);
  const schemaOf = (path) => JSON.parse(project.read(join(path, '..', /^#:schema (.*)/.exec(project.read(path))[1])));
  const accepts = (schema, value) => new Ajv({ strict: false, logger: false }).validate(schema, value);
  for (const path of ['.handrail/config.toml', ...loops])
    expect([path, accepts(schemaOf(path), parse(project.read(path)))]).toEqual([path, true]);

  const [config, loop] = ['.handrail/config.toml', loops[0]].map(schemaOf);
  const unexplained = ({ properties = {}, additionalProperties: named }) => [
    ...Object.entries(properties).flatMap(([name, each]) => (each.description ? unexplained(each) : name)),
    ...(named ? unexplained(named) : []),
  ];
  expect([config, loop].flatMap(unexplained)).toEqual([]);
  expect(accepts(config, { agents: { timeout: '1h30m' }, auto: { codex: { cost: 1 } } })).toBe(true);
  for (const wrong of [{ publish: 'gitlab' }, { agents: { bilder: 'amp' } }, { agents: { timeout: 60 } }])
    expect([wrong, accepts(config, wrong)]).toEqual([wrong, false]);
  expect(accepts(loop, { command: ['status'], on: 'issue.opened' })).toBe(false);
  expect(config).toEqual(JSON.parse(readFileSync(join(projectRoot, 'schemas/config.json'), 'utf8')));
});
