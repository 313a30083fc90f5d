// The SDK notes a stack for every promise, which is half the cost of a workflow. Ours would all show the same few frames.
Error.stackTraceLimit = 0;
