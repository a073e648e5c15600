import { useDebouncedValue } from '@mantine/hooks';
import { IconBox, IconHexagons, IconServer2, IconStack2, IconTag, type Icon } from '@tabler/icons-react';
import { searchFleet, type SearchHit } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useOperation } from '../api/use-operation';
import { holds, useSession } from '../api/use-session';
import { useReason } from '../i18n/use-reason';
import { isKeyOf } from '../kit/is-key-of';
import { qualifiedName } from '../kit/qualified-name';
import { links } from '../navigation/links';
import { sectionGroups } from '../navigation/sections';
import { useScope } from '../navigation/use-scope';

export interface Entry {
  readonly group: string;
  readonly icon: Icon;
  readonly label: string;
  readonly detail: string;
  readonly href: string;
}

const icons = {
  cluster: IconHexagons,
  workload: IconStack2,
  node: IconServer2,
  'taint-key': IconTag,
  pod: IconBox,
};

function addressOf({ type, cluster, kind, namespace, name }: SearchHit): string {
  if (type === 'cluster') return links.cluster(name);
  if (type === 'taint-key' || cluster === null) return links.taint(name);
  return type === 'node'
    ? links.node(cluster, name)
    : links.workload(cluster, { kind: kind ?? 'Pod', namespace, name });
}

interface Entries {
  readonly entries: readonly Entry[];
  readonly searching: boolean;
  /** Why the list may be incomplete. */
  readonly gaps: readonly string[];
}

/** The pages, and the things in these clusters, whose names hold the query. */
export function useEntries(query: string, clusters: readonly string[] | undefined): Entries {
  const t = useTranslations('palette');
  const titles = useTranslations('shell.sections');
  const sentence = useReason();
  const session = useSession();
  const { at } = useScope();
  const [q] = useDebouncedValue(query, 120);
  const asks = query !== '' && holds(session, 'read');
  const found = useOperation(
    searchFleet,
    { q, clusters, at },
    { enabled: asks && q !== '', keepPrevious: true },
  );
  const reply = asks ? found.data : undefined;

  const pages = sectionGroups
    .flat()
    .filter(({ needs }) => needs === undefined || holds(session, needs))
    .map(({ name, icon, paths }): Entry => ({
      group: t('pages'),
      icon,
      label: titles(name),
      detail: '',
      href: paths[0],
    }));
  const hits = (reply?.items ?? []).flatMap((hit): Entry[] => {
    const { type, cluster, kind } = hit;
    if (!isKeyOf(icons, type)) return [];
    const detail = [type === 'workload' && kind, type !== 'cluster' && cluster].filter(Boolean).join(' · ');
    return [
      {
        group: t(`types.${type}`),
        icon: icons[type],
        label: qualifiedName(hit),
        detail,
        href: addressOf(hit),
      },
    ];
  });
  return {
    // The last reply stays while the next one loads, but only as far as it still answers.
    entries: [...pages, ...hits].filter(({ label }) => label.toLowerCase().includes(query.toLowerCase())),
    searching: asks && (q !== query || found.isFetching),
    gaps: [
      ...(asks && found.error ? [found.error] : []),
      ...(reply?.missing ?? []).map(({ reason }) => reason),
    ].map(sentence),
  };
}
