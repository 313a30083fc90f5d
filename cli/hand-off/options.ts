import type { Epic } from '../../model/epic/epic.ts';
import type { RunEntry } from '../../model/record.ts';
import type { Sent } from '../../model/team/requests.ts';
import type { DraftOptions } from '../draft.ts';

export type Pipeline = 'single' | 'forge';

export interface BuildOptions extends DraftOptions {
  detach?: boolean;
  /** Runs made before the hand-off, which count toward its cost. */
  runs?: RunEntry[];
  pipeline?: Pipeline;
  /** Present if the one story is an epic. */
  epic?: Epic;
  gated?: { request?: string };
  /** The stories that the team hands over, whose text is settled. */
  sent?: Map<string, Sent>;
}
