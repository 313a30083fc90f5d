import { existsSync } from 'node:fs';
import { type Environment, pick } from '../../model/environment.ts';
import { type ErrorKind, EXIT } from '../../model/errors.ts';
import { nameOnGitHub } from '../../model/github/address.ts';
import { jsonOrUndefined } from '../../model/json.ts';
import type { StoryRef } from '../../model/record.ts';
import { hasSecretName, redact, secretsIn } from '../../model/secrets.ts';
import { type Ask, ERRAND, ERRAND_MS, type Errands, type Reply } from '../../model/team/requests.ts';
import { seal } from '../../model/team/seal.ts';
import type { Membership } from '../../model/team/team.ts';
import { lastLines } from '../../model/text.ts';
import { execute } from '../runner/keeper-client.ts';
import { handrailScript } from '../runner/own-program.ts';
import { inTurn } from '../runner/turns.ts';

import { makeFolder } from '../state/files.ts';
import { home } from '../state/home.ts';
import { readRecord, readTerms } from '../state/records.ts';
import { cloneFolder, isInClone } from './state.ts';

type Errand = Extract<Ask, { name: keyof Errands }>;

const underWay = new Set<Errand>();

/** Runs the CLI for a teammate, with the variables that this home joined with. The worker itself holds no keys. */
export function runErrand(membership: Membership, errand: Errand): Promise<Reply> {
  const { input } = errand;
  if ('ref' in input) return run(membership, errand, placeOf(input.ref, 'config' in input ? input.config : undefined));
  const cwd = cloneFolder(input.address);
  if (errand.name === 'sync' && !existsSync(cwd)) return Promise.resolve({ value: null });
  makeFolder(cwd);
  const work = inTurn(`clone ${cwd}`, {}, () =>
    run(membership, errand, { cwd, env: { HANDRAIL_GIVEN_CONFIG: input.config } }),
  );
  underWay.add(errand);
  return work.finally(() => underWay.delete(errand));
}

/** The stories that are being taken in, of which nothing can be said yet. */
export function arriving(origin: string): Set<string> {
  const sent = [...underWay].flatMap(({ name, input }) =>
    name === 'build' && nameOnGitHub(input.address) === origin ? input.stories : [],
  );
  return new Set(sent.map(({ story }) => story.id));
}

interface Place {
  cwd: string;
  env: Environment;
}

/** A story that a person began in their own checkout keeps their config and variables. */
function placeOf(ref: StoryRef, config: string | undefined): Place {
  const cwd = readRecord(ref.repository, ref.story)?.repository.root ?? home;
  const terms = readTerms(ref);
  if (isInClone(cwd)) return { cwd, env: { HANDRAIL_GIVEN_CONFIG: config ?? terms?.givenConfig ?? '' } };
  if (!terms) return { cwd, env: {} };
  const { HANDRAIL_DELEGATED: _, ...env } = {
    ...terms.env,
    ...terms.gitEnv,
    ...terms.builder.env,
    ...terms.reviewer?.env,
  };
  return { cwd, env: { ...env, ...(terms.github && { GITHUB_TOKEN: terms.github.token }) } };
}

async function run({ key, env: joinedWith }: Membership, errand: Errand, { cwd, env }: Place): Promise<Reply> {
  const { exitCode, stdout, stderr } = await execute({
    argv: [process.execPath, handrailScript(), 'team', 'serve', '--json'],
    cwd,
    // With the cluster's settings, a newer Handrail can replace this worker.
    env: { ...joinedWith, ...env, ...pick(process.env, ['TEMPORAL_*', 'HANDRAIL_STARTED_IN']), HANDRAIL_HOME: home },
    input: seal(key, ERRAND, errand),
    timeoutMs: ERRAND_MS,
  });
  const printed = jsonOrUndefined(stdout.toString());
  if (exitCode === EXIT.done) return { value: printed };
  const { error = lastLines(stderr, 6), next = 'On that home, run: handrail doctor' } = Object(printed);
  const kind = (['input', 'blocked', 'budget'] as ErrorKind[]).find((each) => EXIT[each] === exitCode) ?? 'outside';
  const secrets = secretsIn(pick(joinedWith, Object.keys(joinedWith).filter(hasSecretName)));
  return { error: { kind, message: redact(error, secrets), next: redact(next, secrets) } };
}
