import { oneLine } from './text.ts';

/** Each name, with the names that must come before it. */
export type Needs = ReadonlyMap<string, readonly string[]>;

/** `depends_on`, however it is spelled, since a dependency must not be dropped for that. */
export function isDependencyField(name: string): boolean {
  return /^(?:depends?(?:[-_ ]?on)?|dependenc(?:y|ies)|blocked[-_ ]?by)$/i.test(name);
}

/** The names in waves, each of which needs only earlier ones and those in `given`. Or a problem that names every member. */
export function inWaves(
  needs: Needs,
  given: readonly string[] = [],
  titleOf = (name: string) => name,
): { value: string[][] } | { problem: string } {
  const quoted = (name: string) => `"${oneLine(titleOf(name), 100)}"`;
  const done = new Set(given.filter((name) => !needs.has(name)));
  const unknown = [...needs].flatMap(([name, others]) =>
    others
      .filter((other) => !needs.has(other) && !done.has(other))
      .map((other) => `${quoted(name)} depends on ${quoted(other)}, which is unknown`),
  );
  const cyclic = [...needs.keys()].filter((name) => reachableFrom(needs, name).has(name));
  const cycle = cyclic.length > 0 ? `these depend on each other in a cycle: ${cyclic.map(quoted).join(', ')}` : [];
  const problems = unknown.concat(cycle);
  if (problems.length > 0) return { problem: problems.join('; ') };

  const waves: string[][] = [];
  for (let left = [...needs.keys()]; left.length > 0; left = left.filter((name) => !done.has(name))) {
    const wave = left.filter((name) => needs.get(name)?.every((other) => done.has(other)));
    for (const name of wave) done.add(name);
    waves.push(wave);
  }
  return { value: waves };
}

function reachableFrom(needs: Needs, start: string): Set<string> {
  const reached = new Set(needs.get(start));
  for (const name of reached) for (const other of needs.get(name) ?? []) reached.add(other);
  return reached;
}
