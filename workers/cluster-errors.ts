import { HandrailError, messageOf } from '../model/errors.ts';
import { oneLine } from '../model/text.ts';
import { withoutSecrets } from './log.ts';

const CLIENT_PAIR = 'TEMPORAL_TLS_CLIENT_CERT_PATH and TEMPORAL_TLS_CLIENT_KEY_PATH';

/** The SDK passes on its native core's errors as text. The first that matches is the cause. */
const CAUSES: [sign: RegExp, cause: string, fix: string][] = [
  [/ConnectionRefused/, 'nothing listens there', 'Start the cluster or correct TEMPORAL_ADDRESS'],
  [/dns error/, 'its name is not known', 'Correct TEMPORAL_ADDRESS'],
  [/TimeoutExpired|TimedOut/, 'it does not answer', 'Check the network and TEMPORAL_ADDRESS'],
  [/UnknownIssuer/, 'its certificate is from an unknown authority', 'Set TEMPORAL_TLS_SERVER_CA_CERT_PATH'],
  [/NotValidForName/, 'its certificate is for another name', 'Set TEMPORAL_TLS_SERVER_NAME'],
  [/InvalidContentType/, 'it does not speak TLS', 'Set TEMPORAL_TLS=false'],
  [/KeyMismatch/, "the client's key does not fit its certificate", `Correct ${CLIENT_PAIR}`],
  [/CertificateRequired/, 'it demands a client certificate', `Set ${CLIENT_PAIR}`],
  [
    /valid authentication|not have permission/,
    'it refuses your credentials',
    'Check TEMPORAL_API_KEY and TEMPORAL_NAMESPACE',
  ],
  [
    /ConnectionReset|BrokenPipe|UnexpectedEof|fatal alert|connection (?:was )?closed|Canceled/,
    'it hung up, as it does without TLS or a client certificate that it trusts',
    `Check TEMPORAL_TLS, ${CLIENT_PAIR}`,
  ],
];

export function unreachable(address: string, error: unknown): HandrailError {
  const text = withoutSecrets(messageOf(error));
  const [, cause = oneLine(text, 300), fix = 'Check the cluster and your TEMPORAL_ variables'] =
    CAUSES.find(([sign]) => sign.test(text)) ?? [];
  const message = `Temporal at ${address} cannot be reached: ${cause}.`;
  return Object.assign(new HandrailError('outside', message, `${fix}, then run: handrail up`), { cause: error });
}

export function noNamespace(address: string, namespace: string): HandrailError {
  return new HandrailError(
    'outside',
    `Temporal at ${address} has no namespace "${namespace}".`,
    `Correct TEMPORAL_NAMESPACE, or run: temporal operator namespace create --namespace ${namespace} --retention 30d`,
  );
}
