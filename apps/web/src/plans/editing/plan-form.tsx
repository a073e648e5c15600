import { Button, Stack, Text, TextInput } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { createPlan, previewPlan } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useEffect, useRef, type ReactNode } from 'react';
import { useAction } from '../../api/use-action';
import { useClusters } from '../../api/use-clusters';
import { useOperation } from '../../api/use-operation';
import { useRole } from '../../api/use-session';
import { useReason } from '../../i18n/use-reason';
import { ActionButton } from '../../kit/action-button';
import { Notice } from '../../kit/notice';
import { Status } from '../../kit/status';
import { useNow } from '../../kit/time';
import { useNavigate } from '../../navigation/link';
import { links } from '../../navigation/links';
import { HarmSummary } from '../harm-summary';
import classes from '../plans.module.css';
import { ConsentPanel, lacksConsent } from '../preview/consent-panel';
import { ImpactLead } from '../preview/impact-lead';
import { PreviewDetails } from '../preview/preview-details';
import { PlanError } from '../review/plan-error';
import { Rehearsal } from '../rolling/rehearsal';
import {
  expiryOf,
  hourAfter,
  hourMs,
  methodRequest,
  missingFrom,
  type Method,
  type PlanRequest,
} from './method';
import { MethodFields } from './method-fields';

export interface PlanSettings {
  readonly method: Method;
  readonly reason: string;
}

interface PlanFormProps {
  /** The edits, or what is still missing from them. */
  readonly edits: PlanRequest | string;
  readonly addsNoExecute?: boolean;
  readonly canEvacuate?: boolean;
  readonly settings: PlanSettings;
  readonly onChange: (changes: Partial<PlanSettings>) => void;
}

/** What both editors end in: the method, a preview that follows the typing, and the button that saves the plan. */
export function PlanForm(props: PlanFormProps): ReactNode {
  const { edits, addsNoExecute = false, canEvacuate = false, settings, onChange } = props;
  const t = useTranslations('planEditor');
  const fenceLabel = useTranslations('planPreview')('fence');
  const sentence = useReason();
  const navigate = useNavigate();
  const { method, reason } = settings;
  const gap = missingFrom(method);
  const missing = typeof edits === 'string' ? edits : gap && t(`missing.${gap}`);
  const request =
    typeof edits === 'string' || gap ? null : { ...edits, ...methodRequest(method, addsNoExecute) };

  // Rounded up, so that the request stays the same as the clock ticks.
  const nextHour = hourAfter(useNow());
  const expiresAt = expiryOf(method, nextHour);
  const typed = JSON.stringify(
    request && {
      ...request,
      expiresAt:
        expiresAt === ''
          ? new Date(Math.max(nextHour, Date.parse(method.startAt ?? '') || 0) + hourMs)
          : expiresAt,
    },
  );
  const [paused] = useDebouncedValue(typed, 300);
  const asked = JSON.parse(paused) as PlanRequest | null;
  const enabled = useRole('edit') && asked !== null;
  const query = useOperation(previewPlan, undefined, {
    body: { ...asked, askApiServer: false },
    enabled,
    keepPrevious: true,
    topics: ['nodes', 'plans'],
  });
  const behind = request !== null && (typed !== paused || query.isPlaceholderData || query.isLoading);
  const preview = request !== null && query.error === null ? query.data : undefined;
  const snapshots = useClusters()
    .items.filter(
      ({ name, status }) => status === 'snapshot' && preview?.steps.some(({ cluster }) => cluster === name),
    )
    .map(({ name }) => name);
  const warnings = [...(preview?.blockers ?? []), ...(preview?.warnings ?? [])].filter(
    (one) => one.severity !== 'info' && !lacksConsent(one),
  ).length;
  const readOnly = preview?.warnings.some((one) => one.reason.code === 'credential_cannot_write');
  const madeUp = preview?.blockers.find((one) => one.reason.code === 'cluster_is_sample')?.reason;
  const whatIf = madeUp
    ? sentence(madeUp)
    : snapshots.length > 0 && t('whatIf', { names: snapshots.join(', ') });

  const create = useAction(createPlan, {
    inlineError: true,
    onSuccess: ({ id }) => navigate(links.plan(id)),
  });
  const { error: refusal, reset } = create;
  const errors = useRef<HTMLDivElement>(null);
  useEffect(reset, [typed, reset]);
  useEffect(() => {
    if (refusal) errors.current?.scrollIntoView({ block: 'center' });
  }, [refusal]);
  const error = refusal ?? (request !== null && !behind ? query.error : null);

  return (
    <form
      // Without a box of its own, its bar stays in view from the top of the page.
      style={{ display: 'contents' }}
      onSubmit={(event) => {
        event.preventDefault();
        if (request && !create.isPending)
          create.mutate({ body: { ...request, reason, expiresAt: expiryOf(method, Date.now()) } });
      }}
    >
      <MethodFields
        method={method}
        addsNoExecute={addsNoExecute}
        canEvacuate={canEvacuate}
        proposed={method.maxEvictions === null ? (preview?.maxEvictions ?? null) : null}
        drains={(method.strategy === 'auto' ? query.data?.strategy : method.strategy) === 'drain'}
        onChange={(next) => onChange({ method: next })}
      />
      {error && (
        <Stack ref={errors}>
          <PlanError error={error} />
        </Stack>
      )}
      {preview && (
        <Stack component="section" aria-label={t('preview')} aria-busy={behind} className={classes.preview}>
          <ImpactLead impact={preview.impact} rolls={preview.rehearsal !== null} />
          {preview.approvalReasons.length > 0 && (
            <Notice>{t('needsApproval', { why: preview.approvalReasons.map(sentence).join(' ') })}</Notice>
          )}
          {method.evacuation !== 'none' && (
            <ConsentPanel
              preview={preview}
              consent={method.consent}
              onChange={(consent) => onChange({ method: { ...method, consent } })}
            />
          )}
          <PreviewDetails
            preview={preview}
            consentOffered
            rehearsal={<Rehearsal preview={preview} batch={asked?.rolling?.batch ?? 1} />}
            fence={
              addsNoExecute && (
                <Button
                  variant="default"
                  onClick={() => onChange({ method: { ...method, fenceFirst: true } })}
                >
                  {fenceLabel}
                </Button>
              )
            }
          />
        </Stack>
      )}
      <div className={classes.bar}>
        <div role="status" className={classes.verdict}>
          {preview && !behind ? (
            <>
              <HarmSummary impact={preview.impact} />
              {preview.blockers.some(lacksConsent) && <Status tone="bad">{t('needsConsent')}</Status>}
              {readOnly && <Status tone="bad">{t('readOnlyCredential')}</Status>}
              {warnings > 0 && <Status tone="warn">{t('warnings', { count: warnings })}</Status>}
            </>
          ) : (
            <Text c={error ? 'red' : 'dimmed'} lineClamp={2}>
              {missing ?? (behind ? t('previewing') : error && sentence(error))}
            </Text>
          )}
        </div>
        <TextInput
          required
          size="xs"
          flex="2 1 240px"
          maxLength={2000}
          pattern=".*\S.*"
          aria-label={t('reason')}
          placeholder={t('reasonHint')}
          value={reason}
          onChange={(event) => onChange({ reason: event.currentTarget.value })}
        />
        <ActionButton needs="edit" type="submit" refusal={missing ?? whatIf} loading={create.isPending}>
          {t('review')}
        </ActionButton>
      </div>
    </form>
  );
}
