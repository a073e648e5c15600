import { createPlan, previewPlan, type Draft, type planInput } from '@taintdeck/contract';
import { connect } from '../client/connect';
import { printNotes, printReply } from '../client/output';
import { carryOut, type CarryOutOptions } from './carry-out';
import { missingConsentFlags } from './consent';
import { previewLines, snippetLines } from './plan-lines';

export interface SubmitOptions extends CarryOutOptions {
  readonly dryRun?: boolean;
}

/** Makes a plan of the request and carries it out, or only previews it. */
export async function submit(body: Draft<typeof planInput>, options: SubmitOptions): Promise<void> {
  const api = connect();
  if (!options.dryRun) return carryOut(api, await api.call(createPlan, { body }), 'new', options);
  const preview = await api.call(previewPlan, { body });
  await printReply(options, preview, () => [
    ...previewLines({ ...preview, startAt: body.startAt, rolling: body.rolling }),
    ...snippetLines(preview),
  ]);
  const flags = missingConsentFlags(preview);
  await printNotes([
    '',
    ...preview.approvalReasons.map(({ message }) => message),
    ...(flags ? [`Evicting some pods needs your consent. To give it, add ${flags}.`] : []),
    'A dry run: nothing was changed or stored.',
  ]);
}
