import type { Commands } from './discovery/projects.ts';

interface Findings extends Commands {
  base: string;
  builder: string;
  publish?: 'local' | 'github';
  remote?: string;
}

export function configText({ base, checks, setup, builder, publish = 'local', remote = 'origin' }: Findings): string {
  // A JSON string is also a TOML string.
  const quote = JSON.stringify;
  const lines = Object.entries(checks).map(([name, command]) => `${name} = ${quote(command)}`);
  return `#:schema ./schemas/config.json

# The branch that stories start from and ship to.
base = ${quote(base)}
# "github" opens a pull request for each story. "local" keeps it on a branch here.
publish = ${quote(publish)}
${remote === 'origin' ? '' : `\n[github]\nremote = ${quote(remote)}\n`}
# Handrail runs these in order on every commit that an agent makes. All must pass.
[checks]
${lines.join('\n') || '# test = "make test"'}

[worktree]
# Run in each new worktree, and again when a manifest or lock file changes.
${setup ? `setup = ${quote(setup)}` : '# setup = "npm ci"'}
# copy = [".env.test"]      # ignored files to bring along
# env = ["DATABASE_URL"]    # variables that set-up, checks and agents may see
# parallel_checks = false   # if checks share a port or a database

[agents]
# claude, codex, cursor, amp, or one of your own.
builder = ${quote(builder)}
# "auto" prefers another model family than the builder's. Or a name, or "none".
reviewer = "auto"

# [agent.mine]              # any program: it reads its prompt on stdin, and edits the current folder
# command = ["my-agent", "--unattended"]

[review]
# Follow-ups that the builder gets before a person is asked.
max_cycles = 2

# [cloud]                   # for --delegate codex or amp
# codex_env = "env_123"
# amp_project = "owner/repo"

# [notify]
# desktop = true            # or a webhook, or a command: tell me when a story needs me
`;
}
