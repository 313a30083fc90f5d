// The repositories that the recorder works in, and the stand-ins that they use.
import { readFileSync } from 'node:fs';
import { stringify } from 'smol-toml';
import { DISK } from './fixed-machine.js';

/** Its trial passes, once it is let go. */
const DOCKER = `#!/bin/sh
case $1 in
image) echo sha256:0 ;;
run)
  touch ${DISK}/scripts/trial-began
  until [ -e ${DISK}/scripts/go ]; do sleep 0.05; done
  echo "handrail-env ok $(cat ${DISK}/scripts/fingerprint)" ;;
esac
`;

/** The scripted agent, with what Claude Code says of a run's cost. */
const CLAUDE = `#!/bin/sh
case $1 in
--version) echo "2.1.0 (Claude Code)" ;;
auth) echo '{"loggedIn": true}' ;;
*)
  sh ${DISK}/bin/scripted-agent.sh
  echo '{"type": "result", "subtype": "success", "result": "What I proved: the check passes.", "total_cost_usd": 0.25, "usage": {"input_tokens": 100, "output_tokens": 10}}' ;;
esac
`;

const CONFIG = {
  checks: { test: '! grep -s wrong *.txt' },
  sandbox: { writable: [`${DISK}/scripts`] },
  budget: { runs_per_day: 1000 },
  worktree: { env: ['SCRIPTS'] },
  agents: { builder: 'scripted', reviewer: 'none', parallel: 20 },
  agent: { scripted: { command: ['sh', `${DISK}/bin/scripted-agent.sh`] } },
  // Short, so that these timers run out while the release is in storage.
  gated: { gate_timeout: '5m' },
};

export function installStandIns(machine) {
  const agent = readFileSync(new URL('../support/scripted-agent.sh', import.meta.url));
  machine.write({ 'bin/docker': DOCKER, 'bin/claude': CLAUDE, 'bin/scripted-agent.sh': agent });
}

export async function createRepository(machine, name, { config, files } = {}) {
  const place = machine.in(name);
  place.write({ '.gitignore': '.handrail\n', '.handrail/config.toml': stringify({ ...CONFIG, ...config }), ...files });
  await place.git('init', '--template=', '--initial-branch=main');
  await place.git('config', 'user.name', 'Test User');
  await place.git('config', 'user.email', 'test@example.invalid');
  await place.git('add', '--all');
  await place.git('commit', '--message', 'Start');

  const script = (id, roles) => {
    for (const [role, scripts] of Object.entries(roles))
      for (const [index, text] of scripts.entries())
        machine.write({ [`scripts/${id}/${role}/${index + 1 < scripts.length ? index + 1 : 'last'}.sh`]: text });
  };
  const story = (id, { facts, ...roles }) => {
    const text = `# Write ${id}\n\n## Acceptance criteria\n- \`${id}.txt\` says right\n`;
    place.write({ [`.handrail/stories/${id}.md`]: facts ? `---\n${facts}\n---\n${text}` : text });
    script(id, roles);
  };
  return { ...place, name, script, story };
}
