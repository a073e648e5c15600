import { exportAccessLog, listAccessLog, type AccessEntry, type Page } from '@taintdeck/contract';
import type { Call, Download } from '../../transport/call';
import { Handlers, Handles } from '../../transport/handles';
import { AccessLogReader } from './access-log-reader';

@Handlers()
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
