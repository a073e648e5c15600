import { Text } from '@mantine/core';
import { IconBellOff } from '@tabler/icons-react';
import type { Finding } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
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
        <FindingRow key={finding.id} finding={finding} withSubject={withSubjects} />
      ))}
    </ul>
  );
}

function FindingRow({
  finding,
  withSubject,
}: {
  readonly finding: Finding;
  readonly withSubject: boolean;
}): ReactNode {
  const { rule, severity, cluster, subject, reason, consequence, remedy, snippet, mute } = finding;
  const t = useTranslations('findings');
  const words = useFindingWords();
  const sentence = useReason();
  const exactly = useExactTime();
  return (
    <li className={classes.finding}>
      <div className={classes.severity}>
        <Status tone={mute ? 'neutral' : toneOf(severity)} icon={mute ? IconBellOff : undefined}>
          {mute ? t('muted') : words.severity(severity)}
        </Status>
      </div>
      <div className={classes.heading}>
        <b title={rule}>{words.rule(rule)}</b>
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
        <span className={classes.since}>
          {t('firstSeen')} <Time at={finding.firstSeenAt} />
        </span>
      </div>
      <div className={classes.body}>
        <div>{sentence(reason)}</div>
        {mute ? (
          <Text c="dimmed">{t('mutedBy', { ...mute, until: exactly(mute.until) })}</Text>
        ) : (
          <dl className={classes.advice}>
            <div>
              <dt>{t('consequence')}</dt>
              <dd>{sentence(consequence)}</dd>
            </div>
            <div>
              <dt>{t('remedy')}</dt>
              <dd>{sentence(remedy)}</dd>
            </div>
          </dl>
        )}
        {snippet && !mute && (
          <details className={classes.snippet}>
            <summary>{t('atThePool', { platform: snippet.platform })}</summary>
            <CodeBlock label={t('atThePool', { platform: snippet.platform })} code={snippet.text} />
          </details>
        )}
        <FindingActions finding={finding} />
      </div>
    </li>
  );
}
