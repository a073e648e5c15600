import { readEnvironment } from '@taintdeck/platform';
import { z } from 'zod';

const environment = z.object({
  TAINTDECK_NOTIFY_QUIET_SECONDS: z.coerce.number().min(0.1).max(600).default(5),
  TAINTDECK_NOTIFY_SETTLE_SECONDS: z.coerce.number().min(0).max(86_400).default(60),
  TAINTDECK_NOTIFY_RETRY_SECONDS: z.coerce.number().min(0.1).max(600).default(5),
});

export class NotificationSettings {
  private readonly values = readEnvironment(environment);
  /** A message is made once no event of its type has come for this long. */
  readonly quietSeconds = this.values.TAINTDECK_NOTIFY_QUIET_SECONDS;
  /** How long an outage or a finding must last to be news. */
  readonly settleSeconds = this.values.TAINTDECK_NOTIFY_SETTLE_SECONDS;
  readonly firstRetrySeconds = this.values.TAINTDECK_NOTIFY_RETRY_SECONDS;
}
