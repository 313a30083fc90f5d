import type { Publication } from '../../../model/github/pull-request.ts';
import type { GitHubTerms } from '../../../model/terms.ts';
import { remoteOf } from '../../git/remote.ts';
import { gitHub } from '../../github/client.ts';
import type { LiveStory } from '../live-story.ts';

/** What the steps of a story that is published on GitHub work with. */
export function connectionOf({ record, terms }: LiveStory) {
  const access = terms.github as GitHubTerms;
  const publication = record.github as Publication;
  return {
    github: gitHub(access),
    remote: remoteOf(record.repository, access.remote, access, terms.gitEnv),
    publication,
    /** Only for the steps after `publish`. */
    pr: publication.pr as NonNullable<Publication['pr']>,
  };
}
