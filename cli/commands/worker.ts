import { HandrailError } from '../../model/errors.ts';
import type { Hint } from '../../model/github/webhook.ts';
import { listeningAddress } from '../../model/listening-address.ts';
import { oneLine } from '../../model/text.ts';
import { becomeWorker } from '../../workers/lifecycle.ts';
import { askWorker } from '../../workers/request-client.ts';
import type { WebhookOptions } from '../../workers/webhook-listener.ts';
import { type Result, say } from '../output.ts';

export default async function worker({ webhook }: { webhook?: string }): Promise<Result> {
  const options = webhook === undefined ? undefined : webhookOptions(webhook);
  // Taken before the running worker is replaced, so that a port in use changes nothing.
  const listener =
    options && (await (await import('../../workers/webhook-listener.ts')).listenForWebhooks(options, hint));
  const engine = await becomeWorker(say).catch((error: unknown) => {
    listener?.close();
    throw error;
  });
  const hears = options ? `\nIt takes GitHub's webhooks on port ${options.port} of ${options.host}.` : '';
  return {
    json: engine,
    text: `This worker is running on ${engine.address}. Ctrl-C stops it, and cancels nothing.${hears}`,
  };
}

const hint = (about: Hint) => askWorker('hint', about, say);

function webhookOptions(address: string): WebhookOptions {
  const where = listeningAddress(address);
  if (!where) {
    const message = `--webhook takes a port or HOST:PORT, and not "${oneLine(address, 60)}".`;
    throw new HandrailError('input', message, 'Run: handrail worker --webhook 8787');
  }
  const secret = process.env.HANDRAIL_WEBHOOK_SECRET;
  if (secret) return { ...where, secret };
  throw new HandrailError(
    'input',
    'HANDRAIL_WEBHOOK_SECRET is not set, so no webhook could be told from a forged one.',
    "Set it to the secret in the webhook's settings on GitHub.",
  );
}
