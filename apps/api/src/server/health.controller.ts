import { Controller, Get, Query } from '@nestjs/common';
import { RecordingStatus } from '@taintdeck/fleet';
import { Allows, DomainError } from '@taintdeck/platform';
import { Database } from '@taintdeck/store';

@Controller()
export class HealthController {
  constructor(
    private readonly database: Database,
    private readonly recording: RecordingStatus,
  ) {}

  @Get('healthz')
  @Allows('public')
  alive(): { status: string } {
    return { status: 'ok' };
  }

  /**
   * A cluster that is down plays no part: it must not take the dashboard out of service.
   * `exclude=recording` is for a load balancer, so that people can still read that nothing is being recorded.
   */
  @Get('readyz')
  @Allows('public')
  async ready(@Query('exclude') exclude?: unknown): Promise<{ status: string }> {
    await this.database.prisma.$queryRaw`SELECT 1`.catch(() => {
      throw new DomainError('unavailable', 'database_unavailable');
    });
    const fault = exclude === 'recording' ? undefined : this.recording.anyFault();
    if (fault) throw new DomainError('unavailable', fault.reason);
    return { status: 'ok' };
  }
}
