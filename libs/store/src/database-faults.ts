const outage =
  /ECONNREFUSED|ECONNRESET|EPIPE|ETIMEDOUT|ENOTFOUND|P100[128]|P1017|P2028|57P0[123]|DatabaseNotReachable|ConnectionClosed|Can't reach database|Connection terminated|terminating connection|database system is|connection error|Query read timeout|Client was closed|timeout exceeded when trying to connect/;

function describe(error: unknown): string {
  if (!(error instanceof Error)) return '';
  return `${error.name} ${(error as NodeJS.ErrnoException).code ?? ''} ${error.message}`;
}

export function isDatabaseOutage(error: unknown): boolean {
  return outage.test(describe(error));
}

/** Prisma's own queries report P2002; raw ones pass on Postgres's 23505. */
export function isUniqueViolation(error: unknown): boolean {
  return /P2002|23505/.test(describe(error));
}
