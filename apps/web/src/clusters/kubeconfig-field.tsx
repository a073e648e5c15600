import { Button, FileButton, Textarea } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { IconUpload } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import { inspectKubeconfig, type OutputOf, readText } from '@taintdeck/contract';
import { useTranslations } from 'next-intl';
import { useRef, useState, type ReactNode } from 'react';
import { operationQuery } from '../api/use-operation';
import { useReason } from '../i18n/use-reason';

export type Context = OutputOf<typeof inspectKubeconfig>['contexts'][number];

interface Contexts {
  readonly contexts: readonly Context[];
  /** The current context if it can be used, or else the first that can. */
  readonly preferred: Context | undefined;
  readonly error: Error | null;
}

/** Reads the text only. No cluster is contacted until someone asks. */
export function useContexts(text: string): Contexts {
  const [kubeconfig] = useDebouncedValue(text, 250);
  const { data, error } = useQuery({
    ...operationQuery(inspectKubeconfig, undefined, {
      body: { kubeconfig },
      enabled: kubeconfig.trim() !== '',
    }),
    // The key holds credentials.
    gcTime: 0,
  });
  const contexts = (text === kubeconfig ? data?.contexts : undefined) ?? [];
  const usable = contexts.filter(({ refusal }) => refusal === null);
  return {
    contexts,
    preferred: usable.find(({ name }) => name === data?.currentContext) ?? usable[0],
    error,
  };
}

interface KubeconfigFieldProps {
  readonly value: string;
  readonly error: Error | null;
  readonly onChange: (text: string) => void;
}

const largestFile = 5 * 1024 * 1024;

export function KubeconfigField({ value, error, onChange }: KubeconfigFieldProps): ReactNode {
  const t = useTranslations('clusters.add');
  const sentence = useReason();
  const resetPicker = useRef<() => void>(null);
  const [refusedFile, setRefusedFile] = useState<string | null>(null);
  const load = async (file: File): Promise<void> => {
    const text = file.size > largestFile ? '' : await readText(file).catch(() => '');
    const usable = text.trim() !== '' && !text.includes('\0');
    setRefusedFile(usable ? null : file.name);
    if (usable) onChange(text);
    resetPicker.current?.();
  };
  return (
    <div>
      <Textarea
        label={t('kubeconfig')}
        description={t('kubeconfigHint')}
        placeholder={'apiVersion: v1\nkind: Config\n…'}
        rows={7}
        resize="vertical"
        wrap="off"
        spellCheck={false}
        autoComplete="off"
        styles={{ input: { fontFamily: 'var(--mantine-font-family-monospace)', fontSize: 12 } }}
        error={refusedFile === null ? error && sentence(error) : t('notKubeconfig', { name: refusedFile })}
        value={value}
        onChange={(event) => {
          setRefusedFile(null);
          onChange(event.currentTarget.value);
        }}
      />
      <FileButton resetRef={resetPicker} onChange={(file) => void (file && load(file))}>
        {(button) => (
          <Button {...button} variant="default" mt="xs" leftSection={<IconUpload size={14} />}>
            {t('chooseKubeconfig')}
          </Button>
        )}
      </FileButton>
    </div>
  );
}
