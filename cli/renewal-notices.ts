import { CONFIG_PATH } from '../model/config-path.ts';
import { digestOf } from '../model/digest.ts';
import type { StoryRecord } from '../model/record.ts';
import type { Story } from '../model/story.ts';
import { say } from './output.ts';

/** Says what sending a story back would change. */
export function sayWhatIsRenewed(record: StoryRecord, story: Story | undefined, hasNewConfig: boolean): void {
  if (hasNewConfig) say(`${CONFIG_PATH} has changed. The story goes on with the new one.`);
  if (digestOf(story) !== record.storyDigest)
    say(`${record.story} was made Ready again. It goes on with the new text.`);
}
