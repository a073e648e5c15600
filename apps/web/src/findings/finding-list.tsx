import { Text, UnstyledButton } from '@mantine/core';
import { IconBellOff, IconChevronRight } from '@tabler/icons-react';
import type { Finding } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useActorLabel } from '../i18n/use-actor-label';
import { useReason } from '../i18n/use-reason';
import { CodeBlock } from '../kit/code-block';
import { Status } from '../kit/status';
import { Time, useExactTime } from '../kit/time';
import { Link } from '../navigation/link';
import { links } from '../navigation/links';
import { FindingActions } from './finding-actions';
import classes from './findings.module.css';
import { toneOf, useFindingWords } from './wording';

interface FindingListProps {
  readonly findings: readonly Finding[];
  /** Left out on the subject's own page. */
  readonly withSubjects?: boolean;
}

export function FindingList({ findings, withSubjects = false }: FindingListProps): ReactNode {
  return (
    <ul className={classes.list}>
      {findings.map((finding) => (
        <FindingRow
          key={finding.id}
          finding={finding}
          withSubject={withSubjects}
          alone={findings.length === 1}
        />
      ))}
    </ul>
  );
}

function FindingRow({
  finding,
  withSubject,
  alone,
}: {
  readonly finding: Finding;
  readonly withSubject: boolean;
  readonly alone: boolean;
}): ReactNode {
  const { rule, severity, cluster, subject, reason, mute, outgrownMute } = finding;
  const t = useTranslations('findings');
  const actorLabel = useActorLabel();
  const words = useFindingWords();
  const sentence = useReason();
  const exactly = useExactTime();
  const [toggled, setOpen] = useState<boolean>();
  const open = toggled ?? alone;
  return (
    <li className={classes.finding}>
      <div className={classes.severity}>
        <Status tone={mute ? 'neutral' : toneOf(severity)} icon={mute ? IconBellOff : undefined}>
          {mute ? t('muted') : words.severity(severity)}
        </Status>
      </div>
      <div className={classes.heading}>
        <UnstyledButton
          className={classes.toggle}
          title={t('adviceHint')}
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          <IconChevronRight size={14} aria-hidden />
          {words.rule(rule)}
        </UnstyledButton>
        {withSubject && (
          <>
            <Link href={links.subject(cluster, subject)}>
              {subject.namespace === null ? subject.name : `${subject.namespace}/${subject.name}`}
            </Link>
            <span className={classes.aside}>
              {subject.kind} · {cluster}
            </span>
          </>
        )}
        <span className={classes.aside}>
          {t('firstSeen')} <Time at={finding.firstSeenAt} />
        </span>
      </div>
      <div className={classes.body}>
        <Text lineClamp={open ? undefined : 2}>{sentence(reason)}</Text>
        {mute && (
          <Text c="dimmed">
            {t('mutedBy', {
              by: actorLabel(mute.actor),
              reason: mute.reason,
              until: exactly(mute.until),
            })}
          </Text>
        )}
        {outgrownMute && (
          <Text c="dimmed">
            {t('outgrownMute', { by: actorLabel(outgrownMute.actor), reason: outgrownMute.reason })}
          </Text>
        )}
      </div>
      {open && <Advice finding={finding} />}
      <div className={classes.actions}>
        <FindingActions finding={finding} />
      </div>
    </li>
  );
}

function Advice({ finding: { consequence, remedy, snippet } }: { readonly finding: Finding }): ReactNode {
  const t = useTranslations('findings');
  const sentence = useReason();
  return (
    <dl className={classes.advice}>
      <div>
        <dt>{t('consequence')}</dt>
        <dd>{sentence(consequence)}</dd>
      </div>
      <div>
        <dt>{t('remedy')}</dt>
        <dd>{sentence(remedy)}</dd>
      </div>
      {snippet && (
        <div className={classes.snippet}>
          <dt>{t('atThePool', { platform: snippet.platform })}</dt>
          <dd>
            <CodeBlock label={t('atThePool', { platform: snippet.platform })} code={snippet.text} />
          </dd>
        </div>
      )}
    </dl>
  );
}
