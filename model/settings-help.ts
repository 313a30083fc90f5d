// What each setting means, for editors and for docs/settings.md. `*` stands for a name of the user's choosing.

export const CONFIG_HELP: Record<string, string> = {
  base: 'The branch that stories start from and ship to. By default, the default branch.',
  publish: 'Whether a story stays on a branch here, or gets a pull request.',

  checks: 'name = "command". They run in order on every commit that an agent makes, and all must pass.',

  worktree: 'How worktrees are prepared, and how checks run in them.',
  'worktree.setup': 'A command that prepares a worktree, such as "npm ci".',
  'worktree.copy': 'Ignored files or folders to bring from your checkout.',
  'worktree.env': 'Names of further variables for set-up, checks and agents.',
  'worktree.parallel_checks': "false if two stories' checks cannot run at once.",
  'worktree.check_timeout': 'For each check and hook, and for set-up. By default, that of [agents].',
  'worktree.check_idle_timeout': 'For one of those that prints nothing. By default, that of [agents].',
  'worktree.commit_timeout': 'How long a commit may wait for your signer.',

  agents: 'Who builds and reviews.',
  'agents.builder': 'claude, codex, cursor, amp, or a name from [agent.*].',
  'agents.reviewer': 'A name, or "none". "auto" takes another signed-in agent, else a fresh run of the builder\'s.',
  'agents.parallel': 'Agents at once in this repository, and stories being checked at once.',
  'agents.timeout': 'For each run.',
  'agents.idle_timeout': 'For a run that prints nothing.',
  'agents.retry_delay': 'The first pause after an outage.',

  agent: 'Settings for one agent, or a program of your own as an agent.',
  'agent.*.command': 'A program and its arguments, which make it an agent.',
  'agent.*.env': 'Names of variables for this agent alone.',
  'agent.*.model': 'Passed to the agent. For Amp, its mode.',
  'agent.*.price': 'Dollars for a million tokens, for an agent that reports no cost.',
  'agent.*.price.input': 'For tokens that it reads.',
  'agent.*.price.cached_input': 'For tokens that it reads from its cache.',
  'agent.*.price.output': 'For tokens that it writes.',

  review: 'The review loop.',
  'review.max_cycles': 'Follow-ups that the builder gets before a person is asked, from 0 to 10.',

  github: 'For publish = "github".',
  'github.remote': 'The remote to fetch from and push to.',
  'github.ci': 'false for a repository with no CI: a head with no checks is not waited for.',
  'github.ci_start_timeout': "How long to wait for a head's first check.",
  'github.ci_timeout': 'How long to wait for a result, and again for a rerun.',
  'github.poll_interval': 'Between two polls.',

  sandbox: 'What agents and their code can reach.',
  'sandbox.mode': '"off" runs them uncontained, as you.',
  'sandbox.writable': 'Further paths that they may write. One that is normally hidden becomes visible.',
  'sandbox.hidden': 'Further paths that they may not see. A relative one is in your checkout.',

  secrets: 'The scan of each commit.',
  'secrets.allow': 'Globs of files that may hold what looks like a secret.',

  budget: "Checked as each agent starts. A day's totals cover every repository.",
  'budget.per_story_usd': 'For agents that are billed by key.',
  'budget.per_day_usd': 'For agents that are billed by key.',
  'budget.runs_per_day': "Agents' runs, however they are paid for.",

  time: 'Days and schedules.',
  'time.tz': "The zone in which a day ends and loops run. By default, this machine's.",

  notify: 'How you are told that a story needs you.',
  'notify.desktop': "Through notify-send, or macOS's notifications.",
  'notify.webhook': 'An address to post to, if the config is private.',
  'notify.webhook_env': 'The name of a variable that holds that address.',
  'notify.format': 'The form of the post. By default it follows from the address, else json.',
  'notify.command': 'Runs in your checkout, outside the sandbox, with JSON on stdin.',

  tests: 'How tests are protected in Forge and in a repair.',
  'tests.paths': 'Further folders or globs that hold tests.',
  'tests.allow': 'Protected files that the agent which writes code may change.',
  'tests.results': 'Globs of reports with a result for each test, such as "target/surefire-reports/*.xml".',
  'tests.canary': 'false for a harness that exits before the end of its test file.',

  models: "The models of Forge's stages. The AGENT_LOOP_ variables come first.",
  'models.lead': 'Plans and reviews, and leads an epic.',
  'models.sublead': 'Writes the tests.',
  'models.worker': "Makes a slice's first attempt.",
  'models.fix': "Makes the later attempts. By default, the worker's.",
  'models.hands': 'Indexes the repository.',
  'models.escalation': 'The models that a failing slice moves through, weakest first.',

  gated: 'For --gated and next.',
  'gated.decisions': 'The folder of recorded decisions. By default docs/decisions, docs/adr and doc/adr.',
  'gated.gate_timeout': 'When a gate that nobody has answered pages again. It still holds.',

  next: 'When handrail next stops.',
  'next.max_chains': 'After so many stories have shipped in one sitting.',
  'next.max_idle_rounds':
    'After so many rounds in a row have started nothing, or so many rankings have cited no signal.',

  loops: "For all of the repository's loops.",
  'loops.poll_interval': 'Between two looks at GitHub for events.',

  cloud: 'For --delegate.',
  'cloud.codex_env': 'The id of a Codex environment for this repository.',
  'cloud.amp_project': 'An Amp project, from: amp projects list',
  'cloud.timeout': 'For each turn: the brief, or a follow-up.',
  'cloud.poll_interval': 'The longest pause between looks. A young task is looked at sooner.',

  auto: 'The agents that --delegate auto picks among. By default codex, claude, cursor and amp, in that order.',
  'auto.*.cost': 'It only orders the agents, cheapest first.',
  'auto.*.up_to': 'The largest effort that it is given: XS, S, M, L or XL.',
};

export const LOOP_HELP: Record<string, string> = {
  description: 'What it is for.',
  command: "One of Handrail's own. Not one that is for people, needs a terminal or has --yes.",
  cron: 'Five fields, or @hourly, @daily, @weekly, @monthly or @yearly.',
  tz: "The zone of cron. By default [time] tz, else this machine's.",
  on: 'An event, in place of cron.',
  filter: 'For on = "issues.opened".',
  'filter.label': 'The label that the issue must have.',
  prompt: "The agent's task. The agent is the builder.",
  actions: 'What its reply may ask for, beside report.',
  labels: 'Those that it may give.',
  report: 'With false it may not report either, which suits input that strangers write.',
  agent: "With false there is no prompt, and the command's output is the report.",
  enabled: 'With false it is kept, and not scheduled.',
};
