import { digestOf } from '../digest.ts';
import { withLabels } from '../labels.ts';
import { redact } from '../secrets.ts';
import { parseStory, type StoryFile } from '../story-markdown.ts';
import { oneLine } from '../text.ts';

export interface Issue {
  number: number;
  title: string;
  body: string;
  labels: string[];
  url: string;
}

/** An issue as a story. */
export async function parseIssue({ number, title, body, labels }: Issue): Promise<StoryFile> {
  const text = redact(body)
    // An issue form writes this under each heading that was left empty.
    .replace(/^_No response_\s*?$/gm, '');
  const file = await parseStory(String(number), text, { givenTitle: oneLine(redact(title)) });
  return { ...file, story: { ...withLabels(file.story, labels), issueDigest: digestOf([title, body]) } };
}
