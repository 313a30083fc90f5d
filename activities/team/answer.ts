import { statSync } from 'node:fs';
import { Context } from '@temporalio/activity';
import { sha256 } from '../../model/digest.ts';
import { messageOf } from '../../model/errors.ts';
import {
  type Envelope,
  MOST_SEALED_BYTES,
  type Reply,
  type Request,
  replyTo,
  requestTo,
  TEAM_PROTOCOL,
} from '../../model/team/requests.ts';
import { seal, unseal } from '../../model/team/seal.ts';
import type { Membership } from '../../model/team/team.ts';
import { heartbeating } from '../heartbeat.ts';
import { KeeperLost } from '../runner/keeper-client.ts';
import { createJson, jsonFilesIn, readJson, remove } from '../state/files.ts';
import { inHome } from '../state/home.ts';
import { logged } from '../story/step.ts';
import { runErrand } from './errand.ts';
import { news } from './news.ts';
import { readMembership } from './state.ts';

/** Enough for an errand's time and for clocks that differ. */
const VALID_MS = 3600_000;

/** Answers a request that was sealed with the team's key, for this home. Any other gets nothing. */
export async function answerTeammate(envelope: Envelope): Promise<string | undefined> {
  const { id, sealed } = Object(envelope) as Envelope;
  const membership = readMembership();
  const request = membership && unseal<Request>(membership.key, requestTo(membership.id, id), sealed);
  if (!request) return undefined;
  const reply = await heartbeating(answer(membership, id, request)).catch((error: unknown) => {
    if (error instanceof KeeperLost) throw error;
    return refusal(messageOf(error), 'On that home, run: handrail doctor');
  });
  const sealedAs = (value: Reply) => seal(membership.key, replyTo(id), value);
  const whole = sealedAs(reply);
  return whole.length <= MOST_SEALED_BYTES
    ? whole
    : sealedAs(refusal('Its answer is too large to send.', 'Run it on that home.'));
}

const refusal = (message: string, next: string): Reply => ({ error: { kind: 'outside', message, next } });

async function answer(membership: Membership, id: string, request: Request): Promise<Reply> {
  if (request.protocol !== TEAM_PROTOCOL)
    return refusal(
      'It has a version of Handrail that does not work with this one.',
      'Install the same version on both.',
    );
  if (Math.abs(Date.now() - request.at) > VALID_MS)
    return refusal("Its clock and this machine's are over an hour apart.", 'Set both clocks, then try again.');
  if (request.name === 'ping') return { value: null };
  if (request.name === 'news') return { value: await news(request.input) };
  if (!isFirstUse(id)) return refusal('That request was a copy of an earlier one.', '');
  const story = 'ref' in request.input ? request.input.ref.story : request.input.address.repo;
  return logged({ story }, `team ${request.name}`, () => runErrand(membership, request));
}

/** A copy of a request, which anyone at the port can send, comes in another workflow. A retry comes in the same. */
function isFirstUse(id: string): boolean {
  const folder = inHome('team', 'answered');
  for (const old of jsonFilesIn(folder)) if (Date.now() - statSync(old).mtimeMs > 2 * VALID_MS) remove(old);
  const path = `${folder}/${sha256(id)}.json`;
  const run = Context.current().info.workflowExecution?.runId;
  return createJson(path, run) || readJson(path) === run;
}
