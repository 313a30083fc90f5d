// The user's commit hooks: programs in the hooks folder and, from git 2.54, commands in the config.
import { shellWord } from './text.ts';

export type HookEvent = 'pre-commit' | 'commit-msg';
type Setting = readonly [key: string, value: string];

export interface Hooks {
  /** The paths of those in the folder. */
  preCommit?: string;
  commitMsg?: string;
  configured?: { event: HookEvent; command: string }[];
}

/** Every event that a git command of Handrail's can set off. */
const EVENTS =
  `pre-commit prepare-commit-msg commit-msg post-commit pre-merge-commit post-merge post-checkout post-rewrite
  pre-push reference-transaction post-index-change`.split(/\s+/);

/** A hook would run outside the sandbox, on an agent's files. The first setting covers only those in the folder. */
export const NO_HOOKS = ['core.hooksPath=/dev/null', ...EVENTS.map((event) => `hook.${event}.enabled=false`)];

const namesIn = (settings: readonly Setting[]) =>
  new Set(settings.flatMap(([key]) => /^hook\.(.+)\.event$/.exec(key)?.[1] ?? []));

/** For a git that has hooks in its config, and no switch for a whole event. */
export const namedHooksOff = (settings: readonly Setting[]) =>
  [...namesIn(settings)].flatMap((name) => (name.includes('=') ? [] : `hook.${name}.enabled=false`));

export function configuredHooks(settings: readonly Setting[]): Hooks['configured'] {
  const valuesOf = (name: string, field: string) =>
    settings.flatMap(([key, value]) => (key === `hook.${name}.${field}` ? value : []));
  const isOn = (name: string) => !/^(?:false|no|off|0)$/i.test(valuesOf(name, 'enabled').at(-1) ?? '');
  return [...namesIn(settings)].filter(isOn).flatMap((name) => {
    const [command, events] = [valuesOf(name, 'command').at(-1), valuesOf(name, 'event')];
    // An empty value clears those before it.
    const current = events.slice(events.lastIndexOf('') + 1);
    return (['pre-commit', 'commit-msg'] as const).flatMap((event) =>
      command && current.includes(event) && isOn(event) ? { event, command } : [],
    );
  });
}

export const programFor = (hooks: Hooks, event: HookEvent) =>
  event === 'pre-commit' ? hooks.preCommit : hooks.commitMsg;

/** A shell command that runs an event's hooks in git's order. It is empty if there are none. */
export function commandFor(hooks: Hooks, event: HookEvent, ...args: string[]): string {
  const program = programFor(hooks, event);
  const configured = (hooks.configured ?? []).filter((hook) => hook.event === event);
  return [
    ...configured.map(({ command }) => ['sh', '-c', args.length > 0 ? `${command} "$@"` : command, event]),
    ...(program ? [[program]] : []),
  ]
    .map((words) => [...words, ...args].map(shellWord).join(' '))
    .join(' && ');
}

export const judgesMessages = (hooks: Hooks) => commandFor(hooks, 'commit-msg') !== '';
export const hasHooks = (hooks: Hooks) => commandFor(hooks, 'pre-commit') !== '' || judgesMessages(hooks);
