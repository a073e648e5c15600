import { renderReason, type Consent, type PlanPreview, type RenderedReason } from '@taintdeck/contract';
import type { Command } from 'commander';

export interface ConsentOptions {
  readonly force?: boolean;
  readonly deleteEmptydirData?: boolean;
  readonly overrideDoNotEvict?: boolean;
}

const flags: Readonly<Record<string, string>> = {
  unownedPods: '--force',
  emptyDirData: '--delete-emptydir-data',
  doNotEvict: '--override-do-not-evict',
} satisfies Record<keyof Consent, string>;

export function addConsentOptions(command: Command): void {
  command
    .optionsGroup('Consent:')
    .option('--force', 'evict pods without an owner, which nothing creates again')
    .option('--delete-emptydir-data', 'evict pods with an emptyDir, whose data is lost')
    .option('--override-do-not-evict', 'evict pods with an annotation that asks not to be evicted');
}

/** The flags add to what was given before. Undefined for no consent at all. */
export function consentOf(options: ConsentOptions, given?: Consent): Consent | undefined {
  const consent = {
    unownedPods: options.force ?? given?.unownedPods ?? false,
    emptyDirData: options.deleteEmptydirData ?? given?.emptyDirData ?? false,
    doNotEvict: options.overrideDoNotEvict ?? given?.doNotEvict ?? false,
  };
  return Object.values(consent).includes(true) ? consent : undefined;
}

const flagFor = ({ code, params }: RenderedReason): string | undefined =>
  code === 'consent_missing' ? flags[String(params.consent)] : undefined;

/** The message, naming the flag where the server names the field. */
export function withConsentFlag(reason: RenderedReason): string {
  const consent = flagFor(reason);
  if (consent) return renderReason({ ...reason, params: { ...reason.params, consent } });
  return reason.code === 'blockers_hidden'
    ? `${reason.message} The flags for that are ${Object.values(flags).join(', ')}.`
    : reason.message;
}

/** As they would be typed. Empty when none is missing. */
export function missingConsentFlags({ blockers }: PlanPreview): string {
  const missing = new Set(blockers.map(({ reason }) => flagFor(reason)));
  return Object.values(flags)
    .filter((flag) => missing.has(flag))
    .join(' ');
}
