import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { execa } from 'execa';
import { remove } from '../activities/state/files.ts';
import { home } from '../activities/state/home.ts';
import { launchdAgent, systemdUnit } from '../model/at-login.ts';
import { sha256 } from '../model/digest.ts';
import { HandrailError } from '../model/errors.ts';
import { oneLine, shellWord } from '../model/text.ts';
import { ensureEngine, type Say } from './engine.ts';
import { type Engine, engineFiles } from './engine-state.ts';
import { writeLoginScript } from './login-script.ts';
import { requireClusterSettings } from './suitability.ts';

const isMac = process.platform === 'darwin';
const name = `handrail-${sha256(home).slice(0, 8)}`;

export const serviceFile = isMac
  ? join(homedir(), 'Library/LaunchAgents', `${name}.plist`)
  : join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'systemd/user', `${name}.service`);

const unit = basename(serviceFile);

/** Starts the engine now, and at each login. */
export async function installService(say: Say): Promise<Engine> {
  if (!isMac) await requireSystemd();
  const engine = await ensureEngine(say);
  requireClusterSettings();
  const isNew = !existsSync(serviceFile);
  try {
    writeLoginScript();
    mkdirSync(dirname(serviceFile), { recursive: true });
    const { loginScript, loginLog } = engineFiles;
    // launchd loads whatever is in its folder at login, and refuses a file that others can write.
    writeFileSync(serviceFile, isMac ? launchdAgent(name, loginScript, loginLog) : systemdUnit(loginScript), {
      mode: 0o644,
    });
    if (!isMac) await systemctl('enable', '--now', unit);
  } catch (error) {
    if (isNew) await removeService();
    throw error;
  }
  return engine;
}

/** Says whether there was one. The manager may be out of reach, and its files are removed all the same. */
export async function removeService(): Promise<boolean> {
  const existed = existsSync(serviceFile);
  if (existed) await (isMac ? removeAgent() : removeUnit());
  remove(engineFiles.loginScript);
  return existed;
}

async function removeAgent(): Promise<void> {
  await attempt('launchctl', 'bootout', `gui/${process.getuid?.()}/${name}`);
  remove(serviceFile);
}

async function removeUnit(): Promise<void> {
  await attempt('systemctl', '--user', 'disable', '--now', unit);
  remove(serviceFile);
  remove(join(dirname(serviceFile), 'default.target.wants', unit));
  await attempt('systemctl', '--user', 'daemon-reload');
  await attempt('systemctl', '--user', 'reset-failed', unit);
}

/** Without lingering, systemd ends a user's services at their last logout, live runs and all. */
export async function endsAtLogout(): Promise<boolean> {
  if (isMac) return false;
  return (await attempt('loginctl', 'show-user', `${process.getuid?.()}`, '--property=Linger')).stdout !== 'Linger=yes';
}

async function requireSystemd(): Promise<void> {
  const { failed, code, stderr } = await attempt('systemctl', '--user', 'show', '--property=Version');
  if (!failed) return;
  const why = code === 'ENOENT' ? 'this machine has no systemctl' : `yours does not answer: ${oneLine(stderr, 200)}`;
  throw new HandrailError(
    'blocked',
    `--at-login needs systemd's manager for your user, and ${why.replace(/\.$/, '')}.`,
    `Log in directly, and not by su or sudo; or have your own start-up run: HANDRAIL_HOME=${shellWord(home)} handrail up`,
  );
}

async function systemctl(...args: string[]): Promise<void> {
  const { failed, stderr } = await attempt('systemctl', '--user', ...args);
  if (!failed) return;
  throw new HandrailError(
    'outside',
    `The engine is running, but systemd did not take ${serviceFile}: ${oneLine(stderr, 300)}`,
    'Put that right, then run: handrail up --at-login',
  );
}

function attempt(program: string, ...args: string[]) {
  return execa(program, args, { reject: false, stdin: 'ignore', timeout: 60_000 });
}
