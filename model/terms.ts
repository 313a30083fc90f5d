import type { Agent } from './agent.ts';
import type { Config } from './config.ts';
import type { Environment } from './environment.ts';
import type { Crew } from './forge/crew.ts';
import type { GatedTerms } from './gated/chain.ts';
import type { Hooks } from './git-hooks.ts';
import type { Access } from './github/address.ts';
import type { OwnerRule } from './github/code-owners.ts';
import type { Pager } from './page.ts';
import type { Sandbox } from './sandbox.ts';
import type { Secret } from './secrets.ts';
import type { Story } from './story.ts';

/** How to run things, as the person's command saw it. It holds keys, so it is deleted when the work ends. */
export interface Means {
  config: Config;
  env: Environment;
  gitEnv: Environment;
  /** Settings for Handrail's own git, as `key=value`. */
  gitSettings: string[];
  /** Every file of git config that a run could read. */
  gitConfigs: string[];
  hooks: Hooks;
  sandbox: Sandbox | null;
  secrets: Secret[];
}

export interface GitHubTerms extends Access {
  /** Whose token it is. */
  login: string;
  requiredChecks: string[];
  owners: OwnerRule[];
}

export interface Terms extends Means {
  /** Absent where stories ship to a local branch. */
  github?: GitHubTerms;
  story: Story;
  /** The text of a config that is in no file here. */
  givenConfig?: string;
  builder: Agent;
  /** Why `auto` chose the builder. */
  choice?: string;
  reviewer: Agent | null;
  /** For Forge and for epics. */
  crew?: Crew;
  /** Present with `--gated`. */
  gated?: GatedTerms;
  /** The objective of the epic that the story is built for. */
  epic?: string;
  /** The repository's AGENTS.md, abridged. */
  guidance: string;
  /** The wiki's pages that match the story. */
  lessons?: string;
  pagers: Pager[];
}
