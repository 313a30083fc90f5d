import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { HandrailError } from '../../model/errors.ts';
import { mutationsOf, textOf } from '../support/mutations.js';
import { PARSERS } from '../support/parsers.js';
import { holds } from '../support/property.js';

describe.each(Object.entries(PARSERS))('%s', (_, [parse, ...samples]) => {
  test('is read, or refused with a next step, however it is damaged', async () => {
    for (const sample of samples) await parse(textOf(sample));
    const refusalOf = async (text) => {
      try {
        await parse(text);
      } catch (error) {
        return error instanceof HandrailError && error.next ? undefined : error;
      }
    };
    await holds(fc.oneof(...samples.map(mutationsOf)), async (text) => {
      expect(await refusalOf(text)).toBeUndefined();
    });
  });
});
