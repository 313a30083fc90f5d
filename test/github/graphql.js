import { schema as published } from '@octokit/graphql-schema';
import {
  buildClientSchema,
  defaultFieldResolver,
  execute,
  getArgumentValues,
  getNamedType,
  getVariableValues,
  parse,
  validate,
} from 'graphql';

import { ACTIONS_APP } from './world.js';

// It breaks a newer rule about deprecated fields. Queries are still checked against it.
const schema = buildClientSchema(published.json.data ?? published.json, { assumeValid: true });

class Answered extends Error {
  constructor(type, message) {
    super(message);
    this.type = type;
  }
}

/** Reads a query against GitHub's published schema. Throws unless it fits. */
export function readQuery({ query, variables = {} }) {
  const document = parse(query);
  const [invalid] = validate(schema, document);
  if (invalid) throw invalid;
  const operation = document.definitions.find(({ kind }) => kind === 'OperationDefinition');
  const { errors, variableValues } = getVariableValues(schema, operation.variableDefinitions ?? [], variables);
  if (errors) throw errors[0];
  return {
    document,
    variables,
    name: operation.name?.value ?? '',
    isWrite: operation.operation === 'mutation',
    points: pointsFor(document, operation, variableValues),
  };
}

/** Runs a query. An error that is not one of GitHub's answers is the stand-in's or the caller's, and is thrown. */
export async function runQuery({ document, variables }, world, user, origin) {
  const fieldResolver = (source, args, context, info) => {
    if (!(info.fieldName in source)) throw new Error(`The stand-in has no ${info.parentType.name}.${info.fieldName}`);
    return defaultFieldResolver(source, args, context, info);
  };
  const { data, errors } = await execute({
    schema,
    document,
    variableValues: variables,
    rootValue: rootOf(world, user, origin),
    fieldResolver,
  });
  const unexpected = errors?.find(({ originalError }) => !(originalError instanceof Answered));
  if (unexpected) throw unexpected;
  return { data, errors: errors?.map(({ originalError: { type }, message, path }) => ({ type, message, path })) };
}

/** GitHub's formula: one request for each list that may have to be read, a hundred to the point, and at least one. */
function pointsFor(document, operation, variables) {
  const requests = ({ selectionSet }, type, times) =>
    (selectionSet?.selections ?? []).reduce((total, node) => {
      if (node.kind !== 'Field') {
        const fragment = node.selectionSet
          ? node
          : document.definitions.find(
              ({ kind, name }) => kind === 'FragmentDefinition' && name.value === node.name.value,
            );
        return total + requests(fragment, schema.getType(fragment.typeCondition.name.value), times);
      }
      const field = type.getFields?.()[node.name.value];
      if (!field) return total;
      const { first, last, ids } = getArgumentValues(field, node, variables);
      const size = first ?? last;
      return total + (size ? times : 0) + requests(node, getNamedType(field.type), times * (size ?? ids?.length ?? 1));
    }, 0);
  return Math.max(1, Math.round(requests(operation, schema.getRootType(operation.operation), 1) / 100));
}

function connection(items, more = {}) {
  return ({ last, first = last, after = last && Math.max(0, items.length - last) }) => {
    if (!(first >= 1 && first <= 100)) throw new Error('A list must be given a `first` or `last` from 1 to 100');
    const start = Number(after ?? 0);
    const pageInfo = { hasNextPage: start + first < items.length, endCursor: String(start + first) };
    return { nodes: items.slice(start, start + first), totalCount: items.length, pageInfo, ...more };
  };
}

function rootOf(world, user, origin) {
  const actor = ({ login, isBot }) => ({ __typename: isBot ? 'Bot' : 'User', login });
  const suiteOf = (run) => {
    const isOver = run.name ? Boolean(run.conclusion) : world.isOver(run);
    const ofJobs = () =>
      world.latestChecks(run.sha).find((job) => job.run === run && job.conclusion !== 'success')?.conclusion ??
      'success';
    const name = run.name ?? 'CI';
    return {
      status: isOver ? 'COMPLETED' : 'IN_PROGRESS',
      conclusion: isOver ? (run.conclusion ?? ofJobs()).toUpperCase() : null,
      updatedAt: run.updatedAt,
      url: `${origin}/suites/${run.id}`,
      app: { databaseId: ACTIONS_APP },
      workflowRun: { databaseId: run.id, event: 'pull_request', workflow: { id: `W_${name}`, name } },
    };
  };
  const asCheckRun = ({ id, name, conclusion, summary, app, run }) => ({
    __typename: 'CheckRun',
    id: `CR_${id}`,
    databaseId: id,
    name,
    conclusion: conclusion?.toUpperCase() ?? null,
    permalink: `${origin}/runs/${id}`,
    title: null,
    summary,
    checkSuite: run
      ? suiteOf(run)
      : { status: conclusion ? 'COMPLETED' : 'IN_PROGRESS', app: { databaseId: app }, workflowRun: null },
  });
  const asStatus = ({ id, context, state, description = null }) => ({
    __typename: 'StatusContext',
    id: `SC_${id}`,
    context,
    state: state.toUpperCase(),
    description,
    targetUrl: null,
  });
  const rollupOf = (oid) => {
    const runs = world.checks.filter(({ sha }) => sha === oid).map(asCheckRun);
    const statuses = world.latestStatuses(oid).map(asStatus);
    const counts = (states) =>
      [...new Set(states)].map((state) => ({ state, count: states.filter((each) => each === state).length }));
    const contexts = connection([...runs, ...statuses], {
      checkRunCountsByState: counts(runs.map(({ conclusion }) => conclusion ?? 'IN_PROGRESS')),
      statusContextCountsByState: counts(statuses.map(({ state }) => state)),
    });
    return runs.length + statuses.length > 0 ? { contexts } : null;
  };
  const asCommit = (oid) => ({
    __typename: 'Commit',
    oid,
    statusCheckRollup: () => rollupOf(oid),
    checkSuites: connection(
      [world.runs.get(oid) ?? [], world.emptyRuns.filter(({ sha }) => sha === oid)].flat().map(suiteOf),
    ),
  });
  const asReview = ({ id, state, body, user: by, comments }) => ({
    __typename: 'PullRequestReview',
    id: `PRR_${id}`,
    state,
    body,
    author: actor(by),
    authorCanPushToRepository: by.permission !== 'READ',
    comments: connection(
      comments.map((each) => ({ line: null, originalLine: each.line ?? null, diffHunk: '@@ -0,0 +1 @@', ...each })),
    ),
  });
  const asPull = ({ number, state, pull }) => ({
    __typename: 'PullRequest',
    id: `PR_${number}`,
    state: pull.mergeCommit ? 'MERGED' : state.toUpperCase(),
    headRefOid: pull.head,
    baseRefName: pull.base,
    isDraft: false,
    mergeable: () => (state !== 'open' ? 'UNKNOWN' : world.hasConflict(pull) ? 'CONFLICTING' : 'MERGEABLE'),
    mergeStateStatus: () => (world.rules.unknown-- > 0 ? 'UNKNOWN' : world.mergeStatus(pull)),
    mergeCommit: pull.mergeCommit ? { oid: pull.mergeCommit } : null,
    isInMergeQueue: Boolean(pull.isQueued),
    isMergeQueueEnabled: world.rules.queue,
    reviewDecision: world.reviewDecision(pull),
    reviewRequests: connection(
      world.rules.codeOwners.map((login) => ({ asCodeOwner: true, requestedReviewer: actor({ login }) })),
    ),
    latestOpinionatedReviews: ({ writersOnly, ...page }) =>
      connection(
        world
          .opinions(pull)
          .map(asReview)
          .filter((review) => !writersOnly || review.authorCanPushToRepository),
      )(page),
    reviews: ({ states, ...page }) =>
      connection(pull.reviews.filter(({ state }) => states.includes(state)).map(asReview))(page),
    updatedAt: pull.updatedAt,
    totalCommentsCount: pull.reviews.length,
    headRef: world.tipOf(pull.branch) ? { target: asCommit(world.tipOf(pull.branch)) } : null,
  });
  const node = ({ id }) => {
    const [kind, number] = id.split('_');
    const issue = kind === 'PR' && world.issues.get(Number(number));
    const review =
      kind === 'PRR' &&
      world
        .pulls()
        .flatMap(({ pull }) => pull.reviews)
        .find((each) => each.id === Number(number));
    if (issue) return asPull(issue);
    return review
      ? asReview(review)
      : new Answered('NOT_FOUND', `Could not resolve to a node with the global id of '${id}'`);
  };

  return {
    viewer: actor(user),
    node,
    nodes: ({ ids }) => (ids.length > 100 ? new Error('At most 100 ids') : ids.map((id) => node({ id }))),
    repository: ({ owner, name }) =>
      `${owner}/${name}`.toLowerCase() !== `${world.owner}/${world.name}`
        ? new Answered('NOT_FOUND', `Could not resolve to a Repository with the name '${owner}/${name}'.`)
        : {
            name: world.name,
            owner: { __typename: 'Organization', login: world.owner },
            viewerPermission: user.permission,
            isArchived: false,
            defaultBranchRef: world.tipOf('main') ? { name: 'main' } : null,
            object: ({ expression }) => asCommit(world.tipOf(expression.replace('refs/heads/', '')) ?? expression),
          },
    enqueuePullRequest: ({ input: { pullRequestId, expectedHeadOid } }) => {
      const { pull } = world.issue(Number(pullRequestId.slice('PR_'.length)));
      const isFit = world.rules.queue && !pull.isQueued && world.mergeStatus(pull) === 'CLEAN';
      if (!isFit || expectedHeadOid !== world.tipOf(pull.branch))
        return new Answered('UNPROCESSABLE', 'Pull request cannot be added to the merge queue');
      pull.isQueued = true;
      return { clientMutationId: null };
    },
  };
}
