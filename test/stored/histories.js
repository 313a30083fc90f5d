import { Client, Connection } from '@temporalio/client';
import { historyToJSON } from '@temporalio/common/lib/proto-utils';

/** A client of the machine's engine, which is started if need be. */
export async function clientOf(machine) {
  const { address } = await machine.in('.').json('up');
  return new Client({ connection: await Connection.connect({ address }) });
}

/** Temporal's own JSON, with an event a line. */
export function historyText(history) {
  const lines = JSON.parse(historyToJSON(history)).events.map((event) => JSON.stringify(event));
  return `{"events":[\n${lines.join(',\n')}\n]}\n`;
}

/** Every payload in a history's text, decoded. */
export const payloadsIn = (text) =>
  [...text.matchAll(/"data":"([^"]*)"/g)].map(([, data]) => Buffer.from(data, 'base64').toString());
