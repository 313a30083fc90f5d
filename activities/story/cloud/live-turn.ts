import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Agent } from '../../../model/agent.ts';
import type { CloudTurn, Doubt } from '../../../model/cloud.ts';
import { webOrigin } from '../../../model/github/address.ts';
import { redact } from '../../../model/secrets.ts';
import type { GitHubTerms } from '../../../model/terms.ts';
import { oneLine } from '../../../model/text.ts';
import type { Call, Cloud } from '../../clouds/cloud.ts';
import { cloudOf } from '../../clouds/clouds.ts';
import { runFolder } from '../../runner/job.ts';
import { runFiles } from '../../runner/run-folder.ts';
import { readJson, writeJson } from '../../state/files.ts';
import { privateFolder } from '../../state/records.ts';
import type { LiveStory } from '../live-story.ts';

/** A turn, with all that its steps work with. */
export interface LiveTurn extends Call {
  job: LiveStory;
  turn: CloudTurn;
  cloud: Cloud;
  /** Adds to what `handrail logs` shows. */
  log(text: string): void;
  /** Notes that this is about to go to a person. */
  doubt(about: Doubt): void;
}

const agentPath = ({ ref }: LiveStory, { name }: CloudTurn) => join(privateFolder(ref), `${name}.json`);

/** Kept, so that the task can still be stopped after the story has moved to another builder. */
export function keepAgentOf(story: LiveStory, turn: CloudTurn): void {
  writeJson(agentPath(story, turn), story.terms.builder);
}

export function liveTurn(story: LiveStory, turn: CloudTurn): LiveTurn {
  const { builder, github, secrets } = story.terms;
  const { api, owner, repo } = github as GitHubTerms;
  const kept = readJson<Agent>(agentPath(story, turn)) as Agent;
  // The terms of now may hold a renewed key.
  const agent = builder.cloud && cloudOf(builder) === cloudOf(kept) ? builder : kept;
  const folder = runFolder(story.folder, turn.name);
  return {
    job: story,
    agent,
    turn,
    folder,
    cloud: cloudOf(agent),
    title: oneLine(redact(`${story.story}: ${story.record.title}`, secrets), 100),
    repositoryUrl: `${webOrigin(api)}/${owner}/${repo}`,
    doubt: (about) => {
      turn.asked = { about, round: story.record.rounds.length };
    },
    log: (text) => appendFileSync(runFiles(folder).cloud, `${redact(text, secrets)}\n`, { mode: 0o600 }),
  };
}
