import { isIP } from 'node:net';
import { HandrailError } from '../model/errors.ts';
import { listeningAddress } from '../model/listening-address.ts';
import { oneLine } from '../model/text.ts';

/** Where `HANDRAIL_METRICS` asks for metrics to be served, if it does. */
export function metricsAddress(): string | undefined {
  const value = process.env.HANDRAIL_METRICS;
  if (!value) return undefined;
  const { host = '', port } = listeningAddress(value) ?? {};
  if (isIP(host)) return `${isIP(host) === 6 ? `[${host}]` : host}:${port}`;
  throw new HandrailError(
    'input',
    `HANDRAIL_METRICS takes a port or IP:PORT, and not "${oneLine(value, 60)}".`,
    'Run: HANDRAIL_METRICS=127.0.0.1:9464 handrail up',
  );
}
