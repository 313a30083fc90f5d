import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { runEnvironment } from '../../model/environment.ts';
import { withoutBlock } from '../../model/hosts/block.ts';
import type { Setup } from '../../model/hosts/setup.ts';
import { contextText } from '../../model/prompts/chat.ts';
import { refOf } from '../../model/record.ts';
import { activeIn, type Checkout } from '../chat/checkout.ts';
import { readText } from '../project/text-file.ts';
import { handrailScript } from '../runner/own-program.ts';
import { landingPath } from '../sandbox/paths.ts';
import { home } from '../state/home.ts';
import { readTerms } from '../state/records.ts';

const USUAL_HOMES = ['~/.local/share/handrail', '~/Library/Application Support/handrail'];

const NEEDED =
  `HANDRAIL_HOME HANDRAIL_TEMPORAL_CLI HANDRAIL_DELEGATED XDG_DATA_HOME SSH_AUTH_SOCK GITHUB_TOKEN GH_TOKEN GITHUB_API_URL
  TEMPORAL_ADDRESS TEMPORAL_NAMESPACE TEMPORAL_API_KEY TEMPORAL_PROFILE TEMPORAL_CONFIG_FILE TEMPORAL_TLS
  TEMPORAL_TLS_CLIENT_CERT_PATH TEMPORAL_TLS_CLIENT_KEY_PATH TEMPORAL_TLS_SERVER_CA_CERT_PATH TEMPORAL_TLS_SERVER_NAME
  ANTHROPIC_API_KEY ANTHROPIC_BASE_URL CLAUDE_CONFIG_DIR CODEX_API_KEY CODEX_HOME CURSOR_API_KEY AMP_API_KEY`.split(
    /\s+/,
  );

interface Given {
  isShared?: boolean;
  tracked?: Set<string>;
  /** The variables that the config passes through. */
  passed?: string[];
  mainRoot?: string;
}

export function setupFor(checkout: Checkout, { isShared = false, tracked, passed = [], mainRoot }: Given = {}): Setup {
  const { root } = checkout;
  const active = activeIn(checkout);
  const isOneFile = landingPath(join(root, 'CLAUDE.md')) === landingPath(join(root, 'AGENTS.md'));
  const here = isShared ? [] : Object.keys(runEnvironment(process.env, []));
  return {
    isShared,
    root,
    mainRoot: mainRoot ?? root,
    program: [process.execPath, handrailScript()],
    homes: isShared ? USUAL_HOMES : [home],
    chosenHome: process.env.HANDRAIL_HOME ? home : undefined,
    claudeState: resolve(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json'),
    variables: [...new Set([...NEEDED, ...passed, ...here])].sort(),
    context: contextText(isShared ? undefined : active && readTerms(refOf(active.record))?.story),
    exists: (path) => existsSync(join(root, path)),
    isTracked: (path) => tracked?.has(path) ?? false,
    hasOwnText: (path) => !isOneFile && withoutBlock(readText(join(root, path)) ?? '', 'markdown').trim() !== '',
  };
}
