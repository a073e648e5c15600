import { Injectable, type OnModuleDestroy, type OnModuleInit } from '@nestjs/common';
import { Database } from '@taintdeck/store';
import { Loop } from '../background/loop';
import type { Clock } from './clock';

/** Tells the database's time, on which replicas agree whatever their own clocks say. */
@Injectable()
export class DatabaseClock implements Clock, OnModuleInit, OnModuleDestroy {
  /** The database's time less `performance.now()`, which no change of this machine's clock moves. */
  private offsetMs = -Infinity;
  private readonly loop = new Loop("Reading the database's clock", 10_000, () => this.adjust());

  constructor(private readonly database: Database) {}

  async onModuleInit(): Promise<void> {
    if (this.database.embedded) return;
    await this.adjust();
    this.loop.start();
  }

  onModuleDestroy(): Promise<void> {
    return this.loop.stop();
  }

  now(): Date {
    return this.database.embedded ? new Date() : new Date(performance.now() + this.offsetMs);
  }

  /** A reading was taken somewhere between question and answer, so a slow one only bounds the offset. */
  async adjust(): Promise<void> {
    const asked = performance.now();
    const [{ now }] = await this.database.prisma.$queryRaw<[{ now: Date }]>`SELECT clock_timestamp() AS now`;
    const least = now.getTime() - performance.now();
    const most = now.getTime() + 1 - asked;
    this.offsetMs = Math.min(Math.max(this.offsetMs, least), most);
  }
}
