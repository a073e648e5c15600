import { Group, Stack, Text, Title } from '@mantine/core';
import { IconChevronRight } from '@tabler/icons-react';
import { Fragment, type ReactNode } from 'react';
import { Link } from '../navigation/link';
import classes from './page.module.css';

interface PageProps {
  readonly title: string;
  /** The pages above this one. */
  readonly parents?: readonly { readonly label: string; readonly href: string }[];
  /** Beside the title, such as a status. */
  readonly status?: ReactNode;
  readonly description?: ReactNode;
  readonly actions?: ReactNode;
  /** A reading width, for forms and prose. */
  readonly narrow?: boolean;
  readonly children?: ReactNode;
}

export function Page({
  title,
  parents,
  status,
  description,
  actions,
  narrow,
  children,
}: PageProps): ReactNode {
  return (
    <Stack gap="md" maw={narrow ? 860 : undefined}>
      <title>{`${title} · Taintdeck`}</title>
      <Group justify="space-between" align="flex-end" gap="sm">
        <div className={classes.heading}>
          {parents && (
            <div className={classes.parents}>
              {parents.map(({ label, href }) => (
                <Fragment key={href}>
                  <Link href={href} className={classes.parent}>
                    {label}
                  </Link>
                  <IconChevronRight size={12} aria-hidden />
                </Fragment>
              ))}
            </div>
          )}
          <Group gap="sm">
            <Title order={1} lts={-0.3}>
              {title}
            </Title>
            {status}
          </Group>
          {description && (
            <Text component="div" c="dimmed" mt={2}>
              {description}
            </Text>
          )}
        </div>
        {actions && <Group gap="xs">{actions}</Group>}
      </Group>
      {children}
    </Stack>
  );
}

interface PanelProps {
  readonly title: string;
  readonly description?: ReactNode;
  readonly actions?: ReactNode;
  /** No padding, for a table or a list of rows. */
  readonly flush?: boolean;
  readonly children?: ReactNode;
}

/** A titled box within a page. */
export function Panel({ title, description, actions, flush, children }: PanelProps): ReactNode {
  return (
    <section className={classes.panel} aria-label={title}>
      <div className={classes.panelHeader}>
        <div className={classes.heading}>
          <Title order={2}>{title}</Title>
          {description && (
            <Text component="div" c="dimmed" size="xs">
              {description}
            </Text>
          )}
        </div>
        {actions && <Group gap="xs">{actions}</Group>}
      </div>
      <div className={classes.panelBody} data-flush={flush}>
        {children}
      </div>
    </section>
  );
}

/** Names and their values, in two columns. A false entry is left out. */
export function Facts({
  facts,
}: {
  readonly facts: readonly (readonly [string, ReactNode] | false)[];
}): ReactNode {
  return (
    <dl className={classes.facts}>
      {facts
        .filter((fact) => fact !== false)
        .map(([name, value]) => (
          <Fragment key={name}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </Fragment>
        ))}
    </dl>
  );
}
