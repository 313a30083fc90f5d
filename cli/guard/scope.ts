import { readSync } from 'node:fs';
import {
  type Active,
  activeIn,
  type Checkout,
  checkoutAround,
  hasStories,
  usesHandrail,
} from '../../activities/chat/checkout.ts';
import type { CompiledList } from '../../model/compiled-list.ts';
import { errorCode } from '../../model/errors.ts';
import { jsonOrUndefined } from '../../model/json.ts';

/** A checkout that guards watch over, and the story that holds there. */
export interface Scope extends Checkout {
  story?: { id: string; list: CompiledList | undefined };
  /** Absent inside one of Handrail's own runs, which cannot see the state folder. */
  active?: Active;
}

export const isInRun = () => Boolean(process.env.HANDRAIL_DELEGATED);

/** `undefined` where guards pass everything. */
export function scopeAround(folder: string): Scope | undefined {
  const checkout = process.env.HANDRAIL_GUARD === 'off' ? undefined : checkoutAround(folder);
  if (!checkout) return undefined;
  const { HANDRAIL_STORY: id, HANDRAIL_STORY_FILES: list = '' } = process.env;
  if (isInRun())
    return id ? { ...checkout, story: { id, list: jsonOrUndefined(list) as CompiledList | undefined } } : undefined;
  if (!usesHandrail(checkout.root)) return undefined;
  const active = activeIn(checkout);
  if (active) return { ...checkout, active, story: { id: active.record.story, list: active.record.list } };
  return hasStories(checkout) ? checkout : undefined;
}

/** Without a stream, whose start would cost more than the rest of a guard. */
export function readStdin(): string {
  const chunks: Buffer[] = [];
  for (let size = 1; size > 0;) {
    const chunk = Buffer.allocUnsafe(64 * 1024);
    try {
      size = readSync(0, chunk);
      chunks.push(chunk.subarray(0, size));
    } catch (error) {
      if (errorCode(error) !== 'EAGAIN') throw error;
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1);
    }
  }
  return Buffer.concat(chunks).toString();
}
