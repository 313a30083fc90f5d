import { HandrailError } from '../../model/errors.ts';
import { isApproved, joinsUnasked } from '../../model/gate.ts';
import type { StoryRef } from '../../model/record.ts';
import type { Commit } from '../../model/round.ts';
import { currentRound } from '../../model/status.ts';
import { inTurn } from '../runner/turns.ts';
import { throughGitHub } from './github/ship.ts';
import type { LiveStory } from './live-story.ts';
import { toLocalBranch } from './ship-locally.ts';
import { notShipped, type Shipper } from './shipping.ts';
import { explain, takeStep } from './step.ts';

export const shipperOf = ({ record }: LiveStory): Shipper => (record.github ? throughGitHub : toLocalBranch);

export const ship = (ref: StoryRef) =>
  takeStep(ref, 'ship', async (story) => {
    const turn = { signal: story.signal, onWait: () => story.show('shipping', 'waiting for another story to ship') };
    return inTurn(`ship ${ref.repository}`, turn, () => {
      if (!isApproved(story.record) && !joinsUnasked(story.record))
        throw new HandrailError('blocked', 'No approval fits this commit and its checks.', '');
      return shipperOf(story).ship(story, currentRound(story.record).commit as Commit);
    }).catch((error: unknown) => {
      const why = explain(story, error);
      if (story.record.partOf) story.record.partOf.hasFailedToJoin = true;
      return notShipped(story, why, 'gate');
    });
  });
