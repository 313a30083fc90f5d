import { parse as parseToml, TomlError } from 'smol-toml';
import { parse as parseYaml, YAMLError } from 'yaml';
import { parseJsonc } from '../jsonc.ts';

/** A repository's files, as discovery sees them. */
export interface Checkout {
  /** Those that git does not ignore. */
  paths: readonly string[];
  /** The `.env` files at the root that git ignores. */
  ignoredVariableFiles: readonly string[];
  read(path: string): string | undefined;
}

const NOT_THE_PROJECTS =
  /(?:^|\/)(?:node_modules|vendor|third[_-]party|_*(?:fixtures?|tests?)_*|testdata|fuzz|bench(?:es|marks?)?|examples?|samples?|templates?|playgrounds?|docs?|\.(?!github\/|devcontainer\/|config\/|mise\/|mvn\/)[^/]+)\//;

/** Reads and parses a checkout's files. What cannot be read is noted in `problems`, without any of its text. */
export class Sources {
  readonly problems = new Set<string>();
  /** The paths that describe the project itself, and not an example or a dependency. */
  readonly own: readonly string[];
  private readonly present: Set<string>;

  constructor(readonly checkout: Checkout) {
    this.present = new Set(checkout.paths);
    this.own = checkout.paths.filter((path) => !NOT_THE_PROJECTS.test(path));
  }

  has = (path: string) => this.present.has(path);
  matching = (pattern: RegExp) => this.own.filter((path) => pattern.test(path));
  text = (path: string) => (this.has(path) ? this.attempt(path, () => this.checkout.read(path)) : undefined) ?? '';
  toml = (path: string): unknown => this.attempt(path, () => parseToml(this.text(path)));
  yaml = (path: string): unknown =>
    this.attempt(path, () => {
      const value = parseYaml(this.text(path), { schema: 'failsafe', merge: true, logLevel: 'error' });
      // This throws if an alias lies inside its own anchor.
      JSON.stringify(value);
      return value;
    });

  json(path: string): unknown {
    const parsed = parseJsonc(this.text(path), path, { allowEmptyContent: true });
    if ('value' in parsed) return parsed.value;
    this.problems.add(parsed.problem);
    return undefined;
  }

  private attempt<Value>(path: string, read: () => Value): Value | undefined {
    try {
      return read();
    } catch (error) {
      if (error instanceof TomlError) this.problems.add(`${path}:${error.line}: this is not valid TOML`);
      else if (error instanceof YAMLError)
        this.problems.add(`${path}:${error.linePos?.[0].line ?? 1}: this is not valid YAML (${error.code})`);
      else this.problems.add(`${path}: it cannot be read (${(error as Error).message.split('\n')[0]})`);
      return undefined;
    }
  }
}

export function at(value: unknown, ...path: string[]): unknown {
  return path.reduce((part, key) => (part && Object.hasOwn(part, key) ? Object(part)[key] : undefined), value);
}

export function textAt(value: unknown, ...path: string[]): string | undefined {
  const found = at(value, ...path);
  return typeof found === 'string' || typeof found === 'number' ? String(found) : undefined;
}

export function entriesAt(value: unknown, ...path: string[]): [string, unknown][] {
  const found = at(value, ...path);
  return found && typeof found === 'object' ? Object.entries(found) : [];
}

/** A list, or a single value as a list of one. */
export function listAt(value: unknown, ...path: string[]): unknown[] {
  return [at(value, ...path) ?? []].flat();
}

/** The texts in a list. */
export function textsAt(value: unknown, ...path: string[]): string[] {
  return listAt(value, ...path).flatMap((item) => textAt(item) ?? []);
}
