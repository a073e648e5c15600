import { destination, pino, stdTimeFunctions } from 'pino';

/** JSON lines on stderr. An error is logged without its own properties, where a library may have put a request. */
export const log = pino(
  {
    base: null,
    timestamp: stdTimeFunctions.isoTime,
    formatters: { level: (level) => ({ level }) },
    serializers: {
      err: (error: unknown) =>
        error instanceof Error ? { message: error.message, stack: error.stack } : String(error),
    },
  },
  destination({ fd: 2, sync: true }),
);
