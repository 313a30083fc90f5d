// Writes what is made from the code: the references in docs/, and schemas/. With --check it only says what is out of date.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const handrail = (...args) => execFileSync(process.execPath, ['dist/handrail.cjs', ...args], { encoding: 'utf8' });

const MADE = '<!-- Made from the code by `npm run reference`. -->';
const code = (text) => `\`${text}\``;
const prose = (text) => text.replace(/[\\*<[|_]/g, '\\$&');

function table(heads, rows) {
  const lines = [heads, heads.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |`);
  return rows.length > 0 ? [lines.join('\n')] : [];
}

function commandSection({ command, usage, description, arguments: given, options, examples, commands }) {
  if (commands.length > 0) return commands.flatMap(commandSection);
  const rows = [...given, ...options].map((each) => [code(each.flags ?? each.name), prose(each.description)]);
  return [
    `### ${command.replace('handrail ', '')}`,
    `${code(usage)}: ${prose(description)}.`,
    ...table(['Takes', 'Meaning'], rows),
    ['```sh', ...examples, '```'].join('\n'),
  ];
}

function commandsPage() {
  const { commands } = JSON.parse(handrail('--help', '--json'));
  const groups = [...new Set(commands.map(({ group }) => group))];
  return [
    '# Commands',
    MADE,
    'Every command takes `--help` and [`--json`](scripting.md).',
    ...groups.flatMap((name) => [
      `## ${name}`,
      ...commands.filter(({ group }) => group === name).flatMap(commandSection),
    ]),
  ];
}

function settingRows({ properties = {} }, prefix = '') {
  return Object.entries(properties).flatMap(([key, setting]) => {
    const values = (setting.enum ?? setting.items?.enum)?.map((value) => code(JSON.stringify(value))).join(', ');
    const usual = setting.default === undefined ? '' : code(JSON.stringify(setting.default).replaceAll('","', '", "'));
    const row = [code(prefix + key), usual, `${prose(setting.description)}${values ? ` Values: ${values}.` : ''}`];
    return [row, ...settingRows(setting, `${prefix}${key}.`)];
  });
}

function settingsPage(config, loop) {
  const settings = (schema) => table(['Setting', 'Default', 'Meaning'], settingRows(schema));
  const entries = Object.entries(config.properties);
  const isTable = ([, { type }]) => type === 'object';
  return [
    '# Settings',
    MADE,
    'These go in [`.handrail/config.toml`](configuration.md). A time has its unit: `"90s"`, `"1h30m"`.',
    ...settings({ properties: Object.fromEntries(entries.filter((entry) => !isTable(entry))) }),
    ...entries.filter(isTable).flatMap(([name, schema]) => {
      const named = schema.additionalProperties.properties && schema.additionalProperties;
      return [
        `## ${code(named ? `[${name}.<name>]` : `[${name}]`)}`,
        prose(schema.description),
        ...settings(named || schema),
      ];
    }),
    '## A loop',
    'These go in [`loops/<name>.toml`](loops.md).',
    ...settings(loop),
  ];
}

const [config, loop] = ['config', 'loop'].map((name) => handrail('schema', name));
const page = (blocks) => `${blocks.join('\n\n')}\n`;
const files = {
  'schemas/config.json': config,
  'schemas/loop.json': loop,
  'docs/commands.md': page(commandsPage()),
  'docs/settings.md': page(settingsPage(JSON.parse(config), JSON.parse(loop))),
};

for (const [path, text] of Object.entries(files)) {
  if (!process.argv.includes('--check')) writeFileSync(path, text);
  else if (!existsSync(path) || readFileSync(path, 'utf8') !== text) {
    console.error(`${path} is out of date. Run: npm run reference`);
    process.exitCode = 1;
  }
}
