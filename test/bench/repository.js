import { createHash } from 'node:crypto';
import { writeFiles } from '../support/machine.js';
import { succeeded } from './measure.js';

const LEDGER = 'refs/handrail/ledger';

export const CONFIG = `[checks]
test = "true"

[agents]
builder = "instant"
reviewer = "none"
parallel = 20

[budget]
runs_per_day = 100000

[agent.instant]
command = ["sh", "-c", "cat >/dev/null; echo done >> $HANDRAIL_STORY.txt"]
`;

/** A new repository with `files` source files, and a story file for each id. */
export async function createRepository(machine, ids, files, more = {}) {
  const cwd = machine.folder('repository');
  const sources = Array.from({ length: files }, (_, n) => [`src/${n % 100}/${n}.js`, `export default ${n};\n`]);
  writeFiles(cwd, { ...Object.fromEntries(sources), ...more, '.handrail/config.toml': CONFIG });
  for (const args of [
    ['init', '--initial-branch=main'],
    ['config', 'user.name', 'Benchmark'],
    ['config', 'user.email', 'bench@example.invalid'],
    ['add', '--all'],
    ['commit', '--message', 'Start'],
  ]) {
    await machine.exec('git', args, { cwd });
  }
  writeStories(cwd, ids);
  return cwd;
}

function writeStories(cwd, ids) {
  const story = (id) => [
    `.handrail/stories/${id}.md`,
    `# Write ${id}\n\n## Acceptance criteria\n- \`${id}.txt\` exists\n`,
  ];
  writeFiles(cwd, Object.fromEntries(ids.map(story)));
}

/** Gives each id a story file, and a copy of the ledger's entries for a story that has shipped. */
export async function addShippedStories(machine, cwd, model, ids) {
  const git = async (args, input) => succeeded(await machine.exec('git', args, { cwd, input })).stdout;
  const entries = await git(['show', `${LEDGER}:${ledgerPath(model)}`]);
  const file = (id) => {
    const text = `${entries.replaceAll(`"${model}"`, `"${id}"`)}\n`;
    return `M 100644 inline ${ledgerPath(id)}\ndata ${Buffer.byteLength(text)}\n${text}`;
  };
  const head = `commit ${LEDGER}\ncommitter Benchmark <> 0 +0000\ndata 0\nfrom ${LEDGER}^0`;
  await git(['fast-import', '--quiet'], [head, ...ids.map(file)].join('\n'));
  writeStories(cwd, ids);
}

const ledgerPath = (id) => `stories/${createHash('sha256').update(id).digest('hex').slice(0, 2)}/${id}.jsonl`;

export const storyIds = (count, prefix = 's') => Array.from({ length: count }, (_, n) => `${prefix}${n}`);
