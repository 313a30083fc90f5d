import { resolve } from 'node:path';
import { type ConfigDataSource, loadClientConfigProfile, toClientOptions } from '@temporalio/envconfig';
import { hiddenFromRuns } from '../activities/sandbox/contain.ts';
import { HandrailError, messageOf } from '../model/errors.ts';
import { secretsIn } from '../model/secrets.ts';
import { clusterVariables } from './engine-state.ts';
import { keepOutOfLog } from './log.ts';

/** What Temporal's own variables and profile say. From here on, the keys among them reach no log and no run. */
export function clusterSettings() {
  try {
    return toClientOptions(readProfile());
  } catch (error) {
    // The further lines of a TOML error quote the file, keys and all.
    const [cause] = messageOf(error).split('\n');
    throw new HandrailError(
      'outside',
      `Temporal's settings cannot be used: ${cause}`,
      'Correct your TEMPORAL_ variables or profile, then run: handrail up',
    );
  }
}

function readProfile() {
  // Compose and CI pass what is unset as empty, and an empty key would turn TLS on.
  const given = Object.entries({ ...process.env, ...clusterVariables() });
  const variables = Object.fromEntries(given.filter((entry): entry is [string, string] => Boolean(entry[1])));
  // The worker runs in another folder than the command that started it.
  const whole = (path: string) => resolve(variables.HANDRAIL_STARTED_IN ?? '', path);
  const file = variables.TEMPORAL_CONFIG_FILE && whole(variables.TEMPORAL_CONFIG_FILE);
  const profile = loadClientConfigProfile({
    overrideEnvVars: variables,
    configSource: file ? { path: file } : undefined,
  });
  const { apiKey, grpcMeta, tls: { clientCert, clientKey, serverCACert } = {} } = profile;
  // The SDK would connect with neither, and the server would only hang up.
  if (!clientCert !== !clientKey) throw new Error('a client certificate and its key must be given together.');
  for (const source of [clientCert, clientKey, serverCACert]) if (isFile(source)) source.path = whole(source.path);

  for (const path of [file, isFile(clientKey) && clientKey.path]) if (path) hiddenFromRuns.add(path);
  keepOutOfLog(secretsIn({ TEMPORAL_API_KEY: apiKey, AUTH_HEADER: grpcMeta?.authorization }));
  return profile;
}

const isFile = (source: ConfigDataSource | undefined) => source !== undefined && 'path' in source;
