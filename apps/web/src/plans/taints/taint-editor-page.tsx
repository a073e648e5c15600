'use client';

import { Button } from '@mantine/core';
import { IconPlus } from '@tabler/icons-react';
import { InvalidInput } from '@taintdeck/scheduling';
import { useSearchParams } from 'next/navigation';
import { useTranslations } from 'next-intl';
import { useState, type ReactNode } from 'react';
import { useClusters } from '../../api/use-clusters';
import { FirstRun } from '../../clusters/first-run';
import { useRefusal } from '../../kit/action-button';
import { Notice } from '../../kit/notice';
import { Page, Panel } from '../../kit/page';
import { QueryBoundary } from '../../kit/query-boundary';
import { links } from '../../navigation/links';
import { readTaintHandover } from '../../navigation/taint-handover';
import { useScope } from '../../navigation/use-scope';
import { plainMethod } from '../editing/method';
import { PlanForm, type PlanSettings } from '../editing/plan-form';
import { useDraft } from '../editing/use-draft';
import classes from '../plans.module.css';
import { ChangeFields } from './change-fields';
import { KubectlField, noLine } from './kubectl-field';
import {
  addsNoExecute,
  blankChange,
  changesOf,
  closesNode,
  editsOf,
  isChosen,
  problemsOf,
  targetOf,
  targetsOfLine,
  type Change,
  type Target,
} from './taint-form';
import { TargetFields } from './target-fields';

interface Form extends PlanSettings {
  readonly targets: readonly Target[];
  readonly changes: readonly Change[];
}

export function TaintEditorPage(): ReactNode {
  const plans = useTranslations('plans');
  const t = useTranslations('planEditor');
  const refusal = useRefusal('edit');
  return (
    <Page
      title={plans('editTaints')}
      description={t('description')}
      parents={[{ label: plans('title'), href: links.plans() }]}
    >
      {refusal !== null && <Notice tone="warn">{refusal}</Notice>}
      <QueryBoundary query={useClusters()} empty={<FirstRun />}>
        {({ items }) => <TaintEditor fleet={items.map(({ name }) => name)} />}
      </QueryBoundary>
    </Page>
  );
}

/** Null when nothing was handed over. */
function formHandedOver(query: URLSearchParams): Partial<Form> | 'lost' | null {
  const handover = readTaintHandover(query);
  if (handover === null || handover === 'lost') return handover;
  const { targets, specs = [], action, evacuation, reason = '' } = handover;
  try {
    const changes = [
      ...changesOf({ specs, overwrite: false }),
      ...(action ? [{ ...blankChange, action }] : []),
    ];
    return {
      reason,
      ...(evacuation && { method: { ...plainMethod, evacuation } }),
      ...(targets.length > 0 && { targets: targets.map(targetOf) }),
      ...(changes.length > 0 && { changes }),
    };
  } catch (error) {
    if (error instanceof InvalidInput) return 'lost';
    throw error;
  }
}

function TaintEditor({ fleet }: { readonly fleet: readonly string[] }): ReactNode {
  const t = useTranslations('planEditor.taints');
  const query = useSearchParams();
  const [handedOver] = useState(() => formHandedOver(query));
  const clusters = useScope().clusters ?? (fleet.length === 1 ? fleet : []);
  const [form, change] = useDraft<Form>(() => ({
    targets: [targetOf({ clusters })],
    changes: [blankChange],
    method: plainMethod,
    reason: '',
    ...(handedOver !== 'lost' && handedOver),
  }));
  const { targets, changes } = form;
  const [line, setLine] = useState(noLine);
  // The line would no longer say what the form does.
  const edit: typeof change = (edited) => {
    setLine(noLine);
    change(edited);
  };
  const incomplete = changes.some((one) => problemsOf(one).length > 0) && t('needsChange');
  const unchosen = !targets.every(isChosen) && t('needsTarget');
  // Otherwise the last line's nodes and taint would be previewed, and saved, under this one.
  const missing = line.isRead ? unchosen || incomplete : t('lineNotRead');
  const adder = (label: string, onClick: () => void): ReactNode => (
    <Button variant="subtle" leftSection={<IconPlus size={14} />} onClick={onClick}>
      {label}
    </Button>
  );
  return (
    <>
      {handedOver === 'lost' && <Notice tone="warn">{t('lost')}</Notice>}
      <KubectlField
        fleet={fleet}
        line={line}
        onChange={setLine}
        onRead={(command) =>
          change({ targets: targetsOfLine(command, targets, fleet), changes: changesOf(command) })
        }
      />
      <Panel
        title={t('where')}
        flush
        actions={adder(t('addTarget'), () => edit({ targets: [...targets, targetOf({ clusters })] }))}
      >
        <ul className={classes.rows}>
          {targets.map((target, index) => (
            <li key={index}>
              <TargetFields
                label={t('target', { number: index + 1 })}
                fleet={fleet}
                target={target}
                onChange={(changed) => edit({ targets: targets.with(index, { ...target, ...changed }) })}
                onRemove={targets.length > 1 && (() => edit({ targets: targets.toSpliced(index, 1) }))}
              />
            </li>
          ))}
        </ul>
      </Panel>
      <Panel
        title={t('what')}
        flush
        actions={adder(t('addChange'), () => edit({ changes: [...changes, blankChange] }))}
      >
        <ul className={classes.rows}>
          {changes.map((one, index) => (
            <li key={index}>
              <ChangeFields
                label={t('change', { number: index + 1 })}
                change={one}
                evacuates={form.method.evacuation !== 'none'}
                onChange={(changed) => edit({ changes: changes.with(index, { ...one, ...changed }) })}
                onRemove={changes.length > 1 && (() => edit({ changes: changes.toSpliced(index, 1) }))}
              />
            </li>
          ))}
        </ul>
      </Panel>
      <PlanForm
        edits={missing || { taints: editsOf(targets, changes) }}
        addsNoExecute={changes.some(addsNoExecute)}
        canEvacuate={changes.every(closesNode)}
        settings={form}
        onChange={change}
      />
    </>
  );
}
