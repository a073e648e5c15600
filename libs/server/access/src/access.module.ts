import { Module } from '@nestjs/common';
import { APP_GUARD } from '@nestjs/core';
import { PlatformModule } from '@taintdeck/platform';
import { AccessChanges } from './access-changes';
import { AccessLog } from './access-log';
import { AccessGuard } from './access.guard';
import { Authenticator } from './authenticator';
import { AccessCheck } from './grants/access-check';
import { Housekeeping } from './housekeeping';
import { AccessLogReader } from './log/access-log-reader';
import { AccessLogHandlers } from './log/access-log.handlers';
import { RefusalLog } from './log/refusal-log';
import { Account } from './people/account';
import { AccountHandlers } from './people/account.handlers';
import { Groups } from './people/groups';
import { Invitations } from './people/invitations';
import { PeopleHandlers } from './people/people.handlers';
import { Setup } from './people/setup';
import { Users } from './people/users';
import { RateCounters } from './rate-counters';
import { PasswordThrottle } from './sessions/password-throttle';
import { SessionHandlers } from './sessions/session.handlers';
import { Sessions } from './sessions/sessions';
import { ExternalUsers } from './sso/external-users';
import { IdentityProvider } from './sso/identity-provider';
import { SingleSignOnController } from './sso/single-sign-on.controller';
import { TokenHandlers } from './tokens/token.handlers';
import { Tokens } from './tokens/tokens';

@Module({
  imports: [PlatformModule],
  controllers: [SingleSignOnController],
  providers: [
    AccessChanges,
    AccessCheck,
    AccessLog,
    AccessLogHandlers,
    AccessLogReader,
    Account,
    AccountHandlers,
    Authenticator,
    ExternalUsers,
    Groups,
    Housekeeping,
    IdentityProvider,
    Invitations,
    PasswordThrottle,
    PeopleHandlers,
    RateCounters,
    RefusalLog,
    SessionHandlers,
    Sessions,
    Setup,
    TokenHandlers,
    Tokens,
    Users,
    { provide: APP_GUARD, useClass: AccessGuard },
  ],
  exports: [AccessLog, RefusalLog],
})
export class AccessModule {}
