import { Injectable } from '@nestjs/common';
import { exportAccessLog, listAccessLog, type AccessEntry, type Page } from '@taintdeck/contract';
import { Handles, type Call, type Download } from '@taintdeck/platform';
import { AccessLogReader } from './access-log-reader';

@Injectable()
export class AccessLogHandlers {
  constructor(private readonly reader: AccessLogReader) {}

  @Handles(listAccessLog)
  list({ actor, params }: Call<typeof listAccessLog>): Promise<Page<AccessEntry>> {
    return this.reader.list(actor, params);
  }

  @Handles(exportAccessLog)
  export({ actor, params }: Call<typeof exportAccessLog>): Promise<Download> {
    return this.reader.export(actor, params);
  }
}
