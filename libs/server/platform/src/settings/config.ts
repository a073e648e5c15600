import { z } from 'zod';

/** A setting is wrong; the message says which, and the command exits with status 2. */
export class ConfigError extends Error {}

export interface ServeFlags {
  readonly host: string;
  readonly port: number;
  readonly dataDirectory: string;
  /** Each `PATH` or `NAME=PATH`, of a file, a directory or a list of files. */
  readonly kubeconfigs: readonly string[];
  /** Each `NAMESPACE` or `CLUSTER/NAMESPACE`. */
  readonly discover?: readonly string[];
  /** The name under which to register the pod's own cluster. */
  readonly inCluster: string | null;
  readonly readOnly: boolean;
  /** Holds the web app, the migrations and the embedded database's program. */
  readonly assetsDirectory: string;
}

export const shortestSecret = 32;

const secret = z
  .string()
  .min(shortestSecret, `must have at least ${shortestSecret} characters; try \`openssl rand -hex 32\``)
  .optional();
const daysHint = 'must be a number of days above 0, such as 400; leave it unset to keep everything';

const storage = z.object({
  DATABASE_URL: z
    .string()
    .regex(/^postgres(ql)?:\/\//, 'must begin with postgresql://')
    .optional(),
  TAINTDECK_SECRET_KEY: secret,
});

const environment = storage
  .extend({
    TAINTDECK_PREVIOUS_SECRET_KEY: secret,
    TAINTDECK_ADMIN_TOKEN: secret,
    TAINTDECK_PUBLIC_URL: z.url({ protocol: /^https?$/, error: 'must be an http or https URL' }).optional(),
    TAINTDECK_ALLOWED_HOSTS: z
      .string()
      .regex(/^[\w\s.,*:-]*$/, 'must be host names with commas between them, such as taintdeck.example.com')
      .default(''),
    TAINTDECK_CLOUD_IDENTITY_HOSTS: z
      .string()
      .default('')
      .transform((list) => list.split(/[\s,]+/).filter(Boolean))
      .refine(
        (hosts) =>
          hosts.every((host) => /^((\*\.[\w-]+\.(?=.*[a-z]))?\w[\w.-]*|\[[\da-f:]+\])(:\d+)?$/i.test(host)),
        'must be hosts with commas between them, such as *.eu-west-1.eks.amazonaws.com,203.0.113.7',
      ),
    TAINTDECK_TRUST_PROXY: z.string().default('false'),
    TAINTDECK_METRICS_PORT: z.coerce.number().int().min(1).max(65_535).optional(),
    TAINTDECK_REPOLL_SECONDS: z.coerce.number().int().min(1).max(86_400).optional(),
    TAINTDECK_LOG_LEVEL: z.enum(['debug', 'info', 'warn', 'error', 'silent']).default('info'),
    TAINTDECK_RETENTION_DAYS: z.coerce.number(daysHint).positive(daysHint).max(36_500, daysHint).optional(),
    TAINTDECK_STUCK_TAINT_MINUTES: z.coerce.number().positive().max(525_600).default(15),
    TAINTDECK_NOTIFY_QUIET_SECONDS: z.coerce.number().min(0.1).max(600).default(5),
    TAINTDECK_NOTIFY_SETTLE_SECONDS: z.coerce.number().min(0).max(86_400).default(60),
    TAINTDECK_NOTIFY_AUDIT_SECONDS: z.coerce.number().min(0).max(3600).default(60),
    TAINTDECK_NOTIFY_RETRY_SECONDS: z.coerce.number().min(0.1).max(600).default(5),
    TAINTDECK_SETTINGS_FILE: z.string().optional(),
    TAINTDECK_SETTINGS_PRUNE: z.stringbool({ error: 'must be true or false' }).default(false),
    TAINTDECK_LOCAL_PASSWORDS: z.stringbool({ error: 'must be true or false' }).default(true),
    TAINTDECK_OIDC_ISSUER: z
      .url({ protocol: /^https?$/, error: 'must be an https URL' })
      .regex(
        /^(https:|http:\/\/(localhost|127\.0\.0\.1|\[::1\])(:\d+)?(\/|$))/,
        'must be https, unless on this machine',
      )
      .optional(),
    TAINTDECK_OIDC_CLIENT_ID: z.string().optional(),
    TAINTDECK_OIDC_CLIENT_SECRET: z.string().optional(),
    TAINTDECK_OIDC_SCOPES: z.string().default('openid profile email'),
    TAINTDECK_OIDC_GROUPS_CLAIM: z.string().default('groups'),
    TAINTDECK_OIDC_NAME_CLAIM: z.string().default('email'),
  })
  .refine((values) => values.DATABASE_URL === undefined || values.TAINTDECK_SECRET_KEY !== undefined, {
    path: ['TAINTDECK_SECRET_KEY'],
    error: 'is required with DATABASE_URL, to encrypt stored credentials; try `openssl rand -hex 32`',
  })
  .refine((values) => !values.TAINTDECK_OIDC_ISSUER === !values.TAINTDECK_OIDC_CLIENT_ID, {
    path: ['TAINTDECK_OIDC_ISSUER and TAINTDECK_OIDC_CLIENT_ID'],
    error: 'must be set together',
  })
  .refine((values) => values.TAINTDECK_LOCAL_PASSWORDS || values.TAINTDECK_OIDC_ISSUER !== undefined, {
    path: ['TAINTDECK_LOCAL_PASSWORDS'],
    error: 'cannot be false without single sign-on, or nobody could sign in; set TAINTDECK_OIDC_ISSUER',
  });

/** The server's own settings, checked at start. `libs/kube` and `libs/store` read the standard variables themselves. */
export class Config {
  private readonly values = readEnvironment(environment);
  readonly databaseUrl = this.values.DATABASE_URL ?? null;
  readonly secretKey = this.values.TAINTDECK_SECRET_KEY ?? null;
  readonly previousSecretKey = this.values.TAINTDECK_PREVIOUS_SECRET_KEY;
  readonly adminToken = this.values.TAINTDECK_ADMIN_TOKEN ?? null;
  /** Where browsers reach this server, when that is not the address it listens on. */
  readonly publicUrl = this.values.TAINTDECK_PUBLIC_URL
    ? new URL(this.values.TAINTDECK_PUBLIC_URL).origin
    : null;
  readonly allowedHosts = this.values.TAINTDECK_ALLOWED_HOSTS.split(/[\s,]+/);
  /** The API servers to which the server may send its own cloud identity's tokens. */
  readonly cloudIdentityHosts = this.values.TAINTDECK_CLOUD_IDENTITY_HOSTS;
  readonly trustProxy = this.values.TAINTDECK_TRUST_PROXY;
  readonly metricsPort = this.values.TAINTDECK_METRICS_PORT ?? null;
  readonly repollSeconds = this.values.TAINTDECK_REPOLL_SECONDS;
  readonly logLevel = this.values.TAINTDECK_LOG_LEVEL;
  readonly retentionDays = this.values.TAINTDECK_RETENTION_DAYS;
  readonly stuckAfterSeconds = this.values.TAINTDECK_STUCK_TAINT_MINUTES * 60;
  readonly notifications = {
    /** A message is made once no event of its type has come for this long. */
    quietSeconds: this.values.TAINTDECK_NOTIFY_QUIET_SECONDS,
    /** How long an outage or a finding must last to be news. */
    settleSeconds: this.values.TAINTDECK_NOTIFY_SETTLE_SECONDS,
    /** How long an outside change waits for an audit event to name its author. */
    auditSeconds: this.values.TAINTDECK_NOTIFY_AUDIT_SECONDS,
    firstRetrySeconds: this.values.TAINTDECK_NOTIFY_RETRY_SECONDS,
  };
  readonly settingsFile = {
    path: this.values.TAINTDECK_SETTINGS_FILE,
    prune: this.values.TAINTDECK_SETTINGS_PRUNE,
    /** For the references in that file, which the operator wrote. */
    variable: (name: string): string | undefined => process.env[name],
  };
  readonly localPasswords = this.values.TAINTDECK_LOCAL_PASSWORDS;
  readonly oidc = {
    issuer: this.values.TAINTDECK_OIDC_ISSUER,
    clientId: this.values.TAINTDECK_OIDC_CLIENT_ID,
    clientSecret: this.values.TAINTDECK_OIDC_CLIENT_SECRET,
    scopes: this.values.TAINTDECK_OIDC_SCOPES.split(/[\s,]+/).filter(Boolean),
    groupsClaim: this.values.TAINTDECK_OIDC_GROUPS_CLAIM,
    nameClaim: this.values.TAINTDECK_OIDC_NAME_CLAIM,
  };

  constructor(readonly flags: ServeFlags) {}
}

/** For a backup and a restore, which need no key: secrets travel as they are stored, encrypted. */
export function readStorageSettings(): Pick<Config, 'databaseUrl' | 'secretKey'> {
  const { DATABASE_URL: databaseUrl = null, TAINTDECK_SECRET_KEY: secretKey = null } =
    readEnvironment(storage);
  return { databaseUrl, secretKey };
}

/** An empty variable counts as unset. */
function readEnvironment<Schema extends z.ZodObject>(schema: Schema): z.output<Schema> {
  const result = schema.safeParse(
    Object.fromEntries(Object.entries(process.env).filter(([, value]) => value)),
  );
  if (result.success) return result.data;
  throw new ConfigError(
    result.error.issues.map(({ path, message }) => `${path.join('.')}: ${message}`).join('. '),
  );
}
