import { z } from 'zod';

/** A setting is wrong; the message says which, and the command exits with status 2. */
export class ConfigError extends Error {}

export interface ServeFlags {
  readonly host: string;
  readonly port: number;
  readonly dataDirectory: string;
  /** Each `FILE` or `NAME=FILE`. */
  readonly kubeconfigs: readonly string[];
  /** The name under which to register the pod's own cluster. */
  readonly inCluster: string | null;
  readonly readOnly: boolean;
  /** Holds the web app, the migrations and the embedded database's program. */
  readonly assetsDirectory: string;
}

/** Reads variables through a schema, so that a feature checks its own at start. An empty one counts as unset. */
export function readEnvironment<Schema extends z.ZodObject>(schema: Schema): z.output<Schema> {
  const result = schema.safeParse(
    Object.fromEntries(Object.entries(process.env).filter(([, value]) => value)),
  );
  if (result.success) return result.data;
  throw new ConfigError(
    result.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('. '),
  );
}

export const longSecret = z.string().min(32, 'must have at least 32 characters; try `openssl rand -hex 32`');

export const databaseUrl = z.string().regex(/^postgres(ql)?:\/\//, 'must begin with postgresql://');

const environment = z
  .object({
    DATABASE_URL: databaseUrl.optional(),
    TAINTDECK_SECRET_KEY: longSecret.optional(),
    TAINTDECK_ADMIN_TOKEN: longSecret.optional(),
    TAINTDECK_PUBLIC_URL: z.url({ protocol: /^https?$/, error: 'must be an http or https URL' }).optional(),
    TAINTDECK_METRICS_PORT: z.coerce.number().int().min(1).max(65_535).optional(),
    TAINTDECK_REPOLL_SECONDS: z.coerce.number().int().min(1).max(86_400).optional(),
    TAINTDECK_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
  })
  .refine((values) => values.DATABASE_URL === undefined || values.TAINTDECK_SECRET_KEY !== undefined, {
    path: ['TAINTDECK_SECRET_KEY'],
    error: 'is required with DATABASE_URL, to encrypt stored credentials; try `openssl rand -hex 32`',
  });

export class Config {
  readonly databaseUrl: string | null;
  readonly secretKey: string | null;
  readonly adminToken: string | null;
  /** Where browsers reach this server, when that is not the address it listens on. */
  readonly publicUrl: string | null;
  readonly metricsPort: number | null;
  readonly repollSeconds: number | undefined;
  readonly logLevel: string;

  constructor(readonly flags: ServeFlags) {
    const values = readEnvironment(environment);
    this.databaseUrl = values.DATABASE_URL ?? null;
    this.secretKey = values.TAINTDECK_SECRET_KEY ?? null;
    this.adminToken = values.TAINTDECK_ADMIN_TOKEN ?? null;
    this.publicUrl =
      values.TAINTDECK_PUBLIC_URL === undefined ? null : new URL(values.TAINTDECK_PUBLIC_URL).origin;
    this.metricsPort = values.TAINTDECK_METRICS_PORT ?? null;
    this.repollSeconds = values.TAINTDECK_REPOLL_SECONDS;
    this.logLevel = values.TAINTDECK_LOG_LEVEL;
  }
}
