import coerce from 'semver/functions/coerce.js';
import compare from 'semver/functions/compare.js';
import satisfies from 'semver/functions/satisfies.js';
import intersects from 'semver/ranges/intersects.js';
import minVersion from 'semver/ranges/min-version.js';
import validRange from 'semver/ranges/valid.js';
import RELEASES from './releases.json' with { type: 'json' };
import { toolOf } from './tools.ts';

/** What one file says of a tool's version. CI's or an image's choice is only a hint, since it is one of several that work. */
export interface Wish {
  tool: string;
  source: string;
  /** As it was written. Without one, any version will do. */
  version?: string;
  isHint?: boolean;
}

export type Pinned = { version: string; source: string; remark?: string } | { conflict: string };

/** Comparing two ranges takes the product of their lengths. */
const LONGEST_RANGE = 200;
const NODE_LTS: Record<string, string> = { gallium: '16', hydrogen: '18', iron: '20', jod: '22', krypton: '24' };

/** A version or a range, in the notation of npm, Python, Ruby or a version manager, as a range of npm's. */
export function rangeOf(written = ''): string | undefined {
  const text = written.trim().toLowerCase();
  if (text.length > LONGEST_RANGE) return undefined;
  if (text.startsWith('lts/')) return Object.hasOwn(NODE_LTS, text.slice(4)) ? NODE_LTS[text.slice(4)] : undefined;
  const range = text
    .replace(/^(?:[a-z][a-z-]*-|v|go)(?=\d)/, '')
    .replace(/(?<=\d)(?:[+_]|-(?=[a-z])|p(?=\d)|\.ga).*/, '')
    .replace(/!=\s*[\d.*]+/g, '')
    .replace(/(?:~=|~>)\s*(\d+\.\d+)(?![.\d])/g, '^$1')
    .replace(/~=|~>/g, '~')
    .replace(/===?|,/g, ' ');
  return /\d/.test(range) && validRange(range) ? range.trim() : undefined;
}

const releasesOf = (tool: string) => (toolOf(tool) && (RELEASES as Record<string, string>)[tool]?.split(' ')) || [];
const whole = (version: string) => coerce(version)?.version ?? '0.0.0';
const fits = (version: string, ranges: readonly string[]) => ranges.every((range) => satisfies(whole(version), range));

/** The releases that can stand in for one another: 20 for Node 20.11.1, and 3.12 for Python 3.12.4. */
function lineOf(tool: string, version: string): string {
  return whole(version)
    .split('.', ['python', 'go', 'rust', 'ruby', 'mysql'].includes(tool) ? 2 : 1)
    .join('.');
}

/** One exact release that meets every wish. `earlier` stays while it does, so that a newer Handrail moves nothing. */
export function pin(tool: string, wishes: readonly Wish[], earlier?: string): Pinned {
  const stated = wishes.flatMap((wish) => {
    const range = rangeOf(tool === 'java' ? wish.version?.replace(/\b1\.8\b.*/, '8') : wish.version);
    return range ? { ...wish, range } : [];
  });
  const seen = new Set<string>();
  // Every pair is compared, and a monorepo's packages mostly say the same.
  const binding = stated.filter(({ isHint, range }) => !isHint && !seen.has(range) && seen.add(range));
  for (const one of binding) {
    const other = binding.find(({ range }) => !intersects(range, one.range));
    if (other)
      return { conflict: `${one.source} asks for ${tool} ${one.version}, and ${other.source} for ${other.version}` };
  }
  const known = releasesOf(tool);
  const ranges = binding.map(({ range }) => range);
  const hint = stated
    .filter(({ isHint }) => isHint)
    .flatMap((each) => [each, { ...each, range: lineOf(tool, lowestOf([each.range])) }])
    .find(({ range }) => isExact(tool, range) || known.some((version) => fits(version, [...ranges, range])));
  if (hint && ranges.every((range) => intersects(range, hint.range))) ranges.push(hint.range);
  const narrowest = binding.find(({ range }) => /^\d[\d.]*$/.test(range)) ?? hint ?? binding[0] ?? wishes[0];
  const source = narrowest?.source ?? '';

  const exact = ranges.find((range) => isExact(tool, range));
  const matches = known.filter((version) => fits(version, ranges));
  const version = exact ?? (earlier && fits(earlier, ranges) ? earlier : likeliest(tool, matches));
  return version ? { version, source } : nearest(tool, lowestOf(ranges), source);
}

/** npm has every release of a package manager, whether Handrail knows of it or not. */
const isExact = (tool: string, range: string) => !toolOf(tool)?.conda && /^\d+\.\d+\.\d+$/.test(range);

function lowestOf(ranges: readonly string[]): string {
  return (
    ranges
      .map((range) => minVersion(range)?.version ?? '0.0.0')
      .sort(compare)
      .at(-1) ?? '0.0.0'
  );
}

/** The newest of the usual line, else of the line next to it. Node's odd majors are short-lived. */
function likeliest(tool: string, matches: readonly string[]): string | undefined {
  const lasting = matches.filter((version) => tool !== 'node' || Number.parseInt(version, 10) % 2 === 0);
  const choices = lasting.length > 0 ? lasting : matches;
  const upToUsual = choices.findLast((version) => fits(version, [`<=${toolOf(tool)?.usual}`]));
  return upToUsual ?? choices.findLast((version) => lineOf(tool, version) === lineOf(tool, choices[0] ?? ''));
}

function nearest(tool: string, wanted: string, source: string): Pinned {
  const line = releasesOf(tool).filter((version) => lineOf(tool, version) === lineOf(tool, wanted));
  const version = line.find((each) => compare(whole(each), wanted) >= 0) ?? line.at(-1);
  return version
    ? { version, source, remark: `Handrail knows of no ${tool} ${wanted} on conda-forge, and takes ${version}.` }
    : {
        version: wanted.replace(/(?:\.0)+$/, ''),
        source,
        remark: `Handrail does not know ${tool} ${wanted}. If conda-forge has none, set-up fails.`,
      };
}

/** A line such as "22", which a person may write in the spec, as its newest release. */
export function exactly(tool: string, version: string): string {
  return releasesOf(tool).findLast((each) => each.startsWith(`${version}.`)) ?? version;
}
