import * as fc from 'fast-check';

/** Checks a property on the same inputs every time. */
export function holds(...arbitrariesThenCheck) {
  return fc.assert(fc.asyncProperty(...arbitrariesThenCheck), { seed: 20270102, numRuns: 200 });
}
