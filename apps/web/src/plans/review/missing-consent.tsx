import type { Consent, Plan } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { PlanButton } from '../plan-button';
import { ConsentPanel, lacksConsent } from '../preview/consent-panel';

interface MissingConsentProps {
  readonly plan: Plan;
  readonly onGive: (consent: Consent) => void;
}

/** A saved plan never changes, so consent makes a new one. */
export function MissingConsent({ plan, onGive }: MissingConsentProps): ReactNode {
  const t = useTranslations('planReview');
  const [consent, setConsent] = useState(plan.consent);
  if (!plan.blockers.some(lacksConsent) || plan.finishedAt !== null) return null;
  return (
    <ConsentPanel
      preview={plan}
      consent={consent}
      onChange={setConsent}
      action={
        <PlanButton plan={plan} name="refresh" onClick={() => onGive(consent)}>
          {t('withConsent')}
        </PlanButton>
      }
    />
  );
}
