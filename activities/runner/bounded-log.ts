import { closeSync, openSync, writeSync } from 'node:fs';
import { redact, type Secret } from '../../model/secrets.ts';
import { ifPossible } from '../state/cache.ts';
import { untilWritten } from '../state/disk.ts';

const HEAD_BYTES = 32 * 1024 * 1024;
const TAIL_BYTES = 1024 * 1024;
const LONGEST_HELD = 1024 * 1024;
const LONGEST_SECRET = 20_000;

/** Raw or as JSON writes it. A colour code in the middle of a secret would hide it from redaction. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: it is the escape character that is sought
const COLOUR = /(?:\x1b|(?<!\\)\\u001b)\[[\d;]*[mK]/g;

/**
 * A redacted log that keeps the start and the end of its stream, so that any amount of output costs the same.
 * It works in latin1, a character a byte, so that it changes nothing but secrets and colours.
 */
export class BoundedLog {
  readonly #secrets: Secret[];
  #file: number | undefined;
  #received = 0;
  /** The start of a line or of a private key, which may be half of a secret. */
  #held = '';
  #tail: Buffer[] = [];
  #tailBytes = 0;
  #dropped = 0;
  /** What a full disk has refused so far. An agent's reply and cost are in it. */
  readonly #unwritten: Buffer[] = [];

  constructor(
    private readonly path: string,
    secrets: readonly Secret[],
  ) {
    this.#secrets = secrets.map(([name, value]) => [name, Buffer.from(value).toString('latin1')]);
  }

  write(chunk: Buffer): void {
    if (this.#received < HEAD_BYTES) {
      this.#received += chunk.length;
      this.#writeWholeLines(this.#held + chunk.toString('latin1'));
      return;
    }
    this.#tail.push(chunk);
    this.#tailBytes += chunk.length;
    while (this.#tailBytes - (this.#tail[0]?.length ?? 0) >= TAIL_BYTES) {
      const oldest = this.#tail.shift()?.length ?? 0;
      this.#tailBytes -= oldest;
      this.#dropped += oldest;
    }
  }

  async close(): Promise<void> {
    const tail = Buffer.concat(this.#tail).toString('latin1');
    // The words on either side of the gap go too, since each may be half of a secret.
    const aroundGap = () =>
      `${this.#held.slice(0, this.#held.lastIndexOf(' ') + 1)}\n[Handrail left out ${this.#dropped} bytes here]\n${tail.replace(/^\S{0,400}/, '')}`;
    this.#append(this.#redacted(this.#dropped > 0 ? aroundGap() : this.#held + tail));
    await untilWritten(() => this.#flush());
    if (this.#file !== undefined) closeSync(this.#file);
  }

  #writeWholeLines(text: string): void {
    const key = text.lastIndexOf('-----BEGIN ');
    const isKeyOpen = key !== -1 && text.length - key < LONGEST_SECRET && !text.includes('-----END ', key);
    const end = text.lastIndexOf('\n', isKeyOpen ? key : undefined) + 1;
    this.#append(this.#redacted(text.slice(0, end)));
    this.#held = text.slice(end);
    if (this.#held.length > LONGEST_HELD) {
      const long = this.#redacted(this.#held);
      this.#append(long.slice(0, -LONGEST_SECRET));
      this.#held = long.slice(-LONGEST_SECRET);
    }
  }

  #redacted(text: string): string {
    return redact(text.replace(COLOUR, ''), this.#secrets);
  }

  #append(text: string): void {
    if (text === '') return;
    this.#unwritten.push(Buffer.from(text, 'latin1'));
    ifPossible(() => this.#flush());
  }

  #flush(): void {
    for (let next = this.#unwritten[0]; next; next = this.#unwritten[0]) {
      this.#file ??= openSync(this.path, 'a', 0o600);
      const written = writeSync(this.#file, next);
      if (written < next.length) this.#unwritten[0] = next.subarray(written);
      else this.#unwritten.shift();
    }
  }
}
