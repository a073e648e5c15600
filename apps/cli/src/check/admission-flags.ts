import { admissionPlugins, type AdmissionPlugin, type AdmissionSettings } from '@taintdeck/scheduling';
import { UsageError } from '../terminal/failure';

/** Each is `PLUGIN`, `PLUGIN=on` or `PLUGIN=off`. Commas join several, as in the API server's own flag. */
export function admissionOf(flags: readonly string[]): AdmissionSettings {
  const settings: Partial<Record<AdmissionPlugin, boolean>> = {};
  for (const flag of flags.flatMap((each) => each.split(','))) {
    const [, name, word] = /^\s*(\w+)(?:=(on|off))?\s*$/.exec(flag) ?? [];
    const plugin = admissionPlugins.find((known) => known === name);
    if (!plugin) {
      throw new UsageError(
        `--admission does not know "${flag}". Write PLUGIN or PLUGIN=off, with one of: ${admissionPlugins.join(', ')}.`,
      );
    }
    const on = word !== 'off';
    if (settings[plugin] === !on) throw new UsageError(`--admission says that ${plugin} is both on and off.`);
    settings[plugin] = on;
  }
  return settings;
}
