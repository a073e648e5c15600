/** What kubectl writes to stderr while it goes on: an API server's warning, or a line of its log. */
export const remark = /^(?:Warning: |[IWE]\d{4} \d\d:\d\d:\d\d\.\d+ |No resources found)[^\n]*\n/;

/** What it writes to stderr when it could not get something. */
export const failure =
  /^(?:Error from server|error: |Unable to connect to the server|The connection to the server )[^\n]*\n/;

/** `kubectl describe` begins each object with its name, padded to a column. */
export const description = /^Name:(?: {2,}|\t)\S+\n/;

/** `kubectl cluster-info dump` puts each container's log between this line and one that says END. */
export const logStart = /^==== START (logs for container \S+ of pod \S+ ====\n)/;

export const isKubectlsOwn = (line: string): boolean =>
  [remark, failure, logStart].some((pattern) => pattern.test(line));
