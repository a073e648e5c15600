import { Injectable } from '@nestjs/common';
import { listTaintCarriers, listTaintKeys, listTaintTolerators } from '@taintdeck/contract';
import { Handles, type Call, type Reply } from '@taintdeck/platform';
import { TaintKeys } from './taint-keys';
import { Tolerators } from './tolerators';

@Injectable()
export class TaintHandlers {
  constructor(
    private readonly keys: TaintKeys,
    private readonly tolerators: Tolerators,
  ) {}

  @Handles(listTaintKeys)
  list({ actor, params }: Call<typeof listTaintKeys>): Promise<Reply<typeof listTaintKeys>> {
    return this.keys.list(actor, params);
  }

  @Handles(listTaintCarriers)
  nodes({ actor, params }: Call<typeof listTaintCarriers>): Promise<Reply<typeof listTaintCarriers>> {
    return this.keys.carriers(actor, params);
  }

  @Handles(listTaintTolerators)
  workloads({ actor, params }: Call<typeof listTaintTolerators>): Promise<Reply<typeof listTaintTolerators>> {
    return this.tolerators.list(actor, params);
  }
}
