import { ActionIcon, Group, Menu, useMantineColorScheme } from '@mantine/core';
import { IconCheck, IconContrast, IconLanguage, type Icon } from '@tabler/icons-react';
import { useTranslations } from 'next-intl';
import type { ReactNode } from 'react';
import { useLanguage } from '../i18n/use-language';

export function Preferences(): ReactNode {
  const t = useTranslations('kit');
  const [locale, setLocale] = useLanguage();
  const { colorScheme, setColorScheme } = useMantineColorScheme();
  return (
    <Group gap={2} wrap="nowrap">
      <Choice
        label={t('language')}
        icon={IconLanguage}
        options={[
          ['en', 'English'],
          ['zh', '简体中文'],
        ]}
        value={locale}
        onChange={setLocale}
      />
      <Choice
        label={t('colourScheme')}
        icon={IconContrast}
        options={(['auto', 'light', 'dark'] as const).map((scheme) => [scheme, t(`schemes.${scheme}`)])}
        value={colorScheme}
        onChange={setColorScheme}
      />
    </Group>
  );
}

interface ChoiceProps<Value> {
  readonly label: string;
  readonly icon: Icon;
  readonly options: readonly (readonly [Value, string])[];
  readonly value: Value;
  readonly onChange: (value: Value) => void;
}

function Choice<Value extends string>({
  label,
  icon: Icon,
  options,
  value,
  onChange,
}: ChoiceProps<Value>): ReactNode {
  return (
    <Menu position="bottom-end" width={160}>
      <Menu.Target>
        <ActionIcon variant="subtle" color="gray" c="dimmed" size={30} aria-label={label} title={label}>
          <Icon size={17} />
        </ActionIcon>
      </Menu.Target>
      <Menu.Dropdown>
        {options.map(([option, name]) => (
          <Menu.Item
            key={option}
            aria-current={option === value}
            rightSection={option === value && <IconCheck size={14} />}
            onClick={() => onChange(option)}
          >
            {name}
          </Menu.Item>
        ))}
      </Menu.Dropdown>
    </Menu>
  );
}
