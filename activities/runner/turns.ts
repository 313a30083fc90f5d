interface Turn {
  /** How many may work at once, this one included. With 1, it works alone. */
  among?: number;
  /** A higher number goes first. */
  priority?: number;
  /** The name under which it was expected. */
  expected?: string;
  signal?: AbortSignal;
  onWait?: () => void;
}

interface Place {
  among: number;
  priority: number;
  admit(): void;
}

// Semaphore libraries fix the limit for the whole queue. Here each turn brings its own, from its story's config.
class Queue {
  readonly working = new Set<Place>();
  readonly waiting: Place[] = [];
  /** The priorities of those who will ask soon. */
  readonly expected = new Map<string, number>();

  constructor(private readonly name: string) {}

  advance(): void {
    const { working, waiting, expected } = this;
    const fits = (next: Place) => {
      const taken = working.size + [...expected.values()].filter((priority) => priority > next.priority).length;
      return taken < next.among && [...working].every((each) => working.size < each.among);
    };
    for (let next = waiting[0]; next && fits(next); next = waiting[0]) {
      working.add(waiting.shift() as Place);
      next.admit();
    }
    if (working.size + waiting.length + expected.size === 0) queues.delete(this.name);
  }
}

const queues = new Map<string, Queue>();

function queueNamed(name: string): Queue {
  const queue = queues.get(name) ?? new Queue(name);
  queues.set(name, queue);
  return queue;
}

/** Does `work` when its turn comes in the named queue of this process. */
export async function inTurn<Value>(name: string, turn: Turn, work: () => Promise<Value>): Promise<Value> {
  const { among = 1, priority = 0, expected = '', signal, onWait } = turn;
  signal?.throwIfAborted();
  const queue = queueNamed(name);
  const { working, waiting } = queue;
  const { promise: admitted, resolve: admit, reject } = Promise.withResolvers<void>();
  const place: Place = { among, priority, admit };
  const giveUp = () => reject(signal?.reason);
  signal?.addEventListener('abort', giveUp);
  queue.expected.delete(expected);
  waiting.splice(waiting.findLastIndex((each) => each.priority >= priority) + 1, 0, place);
  try {
    queue.advance();
    if (!working.has(place)) onWait?.();
    await admitted;
    return await work();
  } finally {
    signal?.removeEventListener('abort', giveUp);
    if (!working.delete(place)) waiting.splice(waiting.indexOf(place), 1);
    queue.advance();
  }
}

/** Keeps a place for one who is on the way, against those of lower priority. `undefined` gives it up. */
export function expectTurn(name: string, who: string, priority: number | undefined): void {
  const queue = queueNamed(name);
  if (priority === undefined) queue.expected.delete(who);
  else queue.expected.set(who, priority);
  queue.advance();
}
