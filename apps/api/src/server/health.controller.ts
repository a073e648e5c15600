import { Controller, Get } from '@nestjs/common';
import { Allows, DomainError } from '@taintdeck/platform';
import { Database } from '@taintdeck/store';

@Controller()
export class HealthController {
  constructor(private readonly database: Database) {}

  @Get('healthz')
  @Allows('public')
  alive(): { status: string } {
    return { status: 'ok' };
  }

  /** Clusters play no part: one that is down must not take the dashboard out of service. */
  @Get('readyz')
  @Allows('public')
  async ready(): Promise<{ status: string }> {
    await this.database.prisma.$queryRaw`SELECT 1`.catch(() => {
      throw new DomainError('unavailable', 'database_unavailable');
    });
    return { status: 'ok' };
  }
}
