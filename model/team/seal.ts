// Anyone at the cluster's port can read and send payloads, so what passes between homes is signed and encrypted.
import { createCipheriv, createDecipheriv, createHmac, randomBytes } from 'node:crypto';
import { gunzipSync, gzipSync } from 'node:zlib';

const NONCE_BYTES = 12;
const TAG_BYTES = 16;

/** A key for each purpose, so that no sealed text can stand in for another. */
const keyFor = (teamKey: string, purpose: string) => createHmac('sha256', teamKey).update(purpose).digest();

export function seal(teamKey: string, purpose: string, value: unknown): string {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv('aes-256-gcm', keyFor(teamKey, purpose), nonce);
  const text = Buffer.concat([cipher.update(gzipSync(JSON.stringify(value))), cipher.final()]);
  return Buffer.concat([nonce, cipher.getAuthTag(), text]).toString('base64');
}

/** `undefined` for anything but what was sealed with this key, for this purpose. */
export function unseal<Value>(teamKey: string, purpose: string, sealed: unknown): Value | undefined {
  try {
    const bytes = Buffer.from(String(sealed), 'base64');
    const cipher = createDecipheriv('aes-256-gcm', keyFor(teamKey, purpose), bytes.subarray(0, NONCE_BYTES), {
      authTagLength: TAG_BYTES,
    }).setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
    const zipped = Buffer.concat([cipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)), cipher.final()]);
    return JSON.parse(gunzipSync(zipped).toString()) as Value;
  } catch {
    return undefined;
  }
}
