/** Takes the step that is due, until one reports that none is. `summaries` names every step that there is. */
export async function takeDueSteps<Step extends string>(
  summaries: Record<Step, string>,
  first: NoInfer<Step>,
  take: (step: Step, options: { summary: string }) => Promise<unknown>,
): Promise<string> {
  for (let step = first; ;) {
    const { next, result = 'ended' }: { next?: Step; result?: string } = Object(
      await take(step, { summary: summaries[step] }),
    );
    if (!next || !Object.hasOwn(summaries, next)) return result;
    step = next;
  }
}
