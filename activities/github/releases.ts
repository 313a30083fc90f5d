import { inOrder } from '../../model/text.ts';
import type { GitHub } from './client.ts';

/** The latest hundred, newest first. GitHub lists them by another date than that of their publishing. */
export async function publishedReleases({
  read,
  repository,
}: GitHub): Promise<{ id: number; name: string; at: string }[]> {
  const { data } = await read.rest.repos.listReleases({ ...repository, per_page: 100 });
  return data
    .flatMap(({ id, tag_name: name, draft, published_at: at }) => (at && !draft ? { id: Number(id), name, at } : []))
    .sort((a, b) => inOrder(b.at, a.at));
}
