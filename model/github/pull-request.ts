/** A check run or a commit status. */
export interface RemoteCheck {
  name: string;
  state: 'pending' | 'passed' | 'skipped' | 'failed' | 'undecided';
  /** GitHub's own word for it, such as "timed_out". */
  conclusion: string;
  url: string;
  /** What the check says of itself. */
  summary: string;
  /** Absent for a commit status. */
  appId?: number;
  /** Present for a job of GitHub Actions. */
  job?: { id: number; run: number; isRunOver: boolean };
  /** It stands for a workflow's run that has no job. */
  isEmptyRun?: true;
}

export interface RequiredCheck {
  name: string;
  /** Only this app's check run counts. */
  appId?: number;
}

/** What branch protection and rulesets together ask of a pull request. */
export interface BranchRules {
  checks: RequiredCheck[];
  approvals: number;
  /** The types of all the rulesets' rules. */
  types: string[];
}

/** An approval or a request for changes, by someone with write access. */
export interface Review {
  id: string;
  by: string;
  isApproval: boolean;
  isBot: boolean;
  body: string;
}

/** A pull request as GitHub showed it at one moment. */
export interface Snapshot {
  state: 'open' | 'merged' | 'closed';
  head: string;
  base: string;
  mergeCommit?: string;
  hasConflict: boolean;
  hasQueue: boolean;
  isQueued: boolean;
  /** Each person's latest. */
  reviews: Review[];
  /** Each request for changes by those whose latest review is one, oldest first. */
  requests: Review[];
  /** Those of `head`. */
  checks: RemoteCheck[];
  /** Changes whenever anything that Handrail acts on does. */
  fingerprint: string;
}

/** What GitHub says about merging a pull request now. */
export interface Mergeability {
  status: 'DIRTY' | 'UNKNOWN' | 'BLOCKED' | 'BEHIND' | 'DRAFT' | 'UNSTABLE' | 'HAS_HOOKS' | 'CLEAN';
  isDraft: boolean;
  reviewDecision: 'APPROVED' | 'CHANGES_REQUESTED' | 'REVIEW_REQUIRED' | null;
  /** The code owners whose review is still asked for. */
  awaitedOwners: string[];
}

/** What a hand-off's record keeps of GitHub. */
export interface Publication {
  /** Names the repository on GitHub, the same in every clone. */
  origin: string;
  remote: string;
  /** The commit that holds the story's claim on the remote. */
  claim: string;
  issue?: number;
  /** The commit at which Handrail last knew the remote branch to be. */
  pushed?: string;
  /** The last commit that a person pushed. The file list binds only what differs from it. */
  peoplesHead?: string;
  /** Who holds the claim, if it was freed and another has taken it. */
  takenBy?: string;
  /** The requests for changes that have gone to the builder. */
  requests: { id: string; by: string; at: string; note: string }[];
  pr?: {
    id: string;
    number: number;
    url: string;
    state: Snapshot['state'];
    /** The head that was merged. */
    mergedHead?: string;
    /** The fingerprint of the last snapshot that called for nothing. */
    seen?: string;
    /** The number of the gate whose approval put it in the merge queue. */
    queuedAt?: number;
    /** A merge was asked for, and GitHub has not been seen to leave it undone. */
    isMergeSent?: true;
    /** The last push by a person that began a round. */
    lastPush?: string;
    /** Why the watcher cannot read it. */
    trouble?: string;
  };
}
