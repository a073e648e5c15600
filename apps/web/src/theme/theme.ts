import { createTheme, type CSSVariablesResolver } from '@mantine/core';

const chinese = '"PingFang SC", "Microsoft YaHei", "Noto Sans CJK SC"';
const small = { defaultProps: { size: 'xs' } };
const field = { defaultProps: { size: 'sm' } };

export const theme = createTheme({
  fontFamily: `"Inter Variable", system-ui, ${chinese}, sans-serif`,
  fontFamilyMonospace: `"JetBrains Mono Variable", ui-monospace, ${chinese}, monospace`,
  fontSizes: { xs: '0.75rem', sm: '0.8125rem', md: '0.875rem', lg: '1rem', xl: '1.125rem' },
  headings: {
    fontWeight: '600',
    sizes: {
      h1: { fontSize: '1.25rem', lineHeight: '1.4' },
      h2: { fontSize: '0.875rem', lineHeight: '1.45' },
      h3: { fontSize: '0.8125rem', lineHeight: '1.45' },
      h4: { fontSize: '0.8125rem', lineHeight: '1.45' },
    },
  },
  primaryColor: 'accent',
  primaryShade: 6,
  // prettier-ignore
  colors: {
    accent: ['#eef0fd', '#dde0fa', '#c1c6f8', '#a3abf7', '#848ded', '#636dde', '#4f59d1', '#4650c8', '#3941a6', '#2d3484'],
    dark: ['#e6e7eb', '#c3c5ce', '#a0a3b0', '#737683', '#363842', '#26282f', '#1d1e24', '#17181c', '#101114', '#0b0c0e'],
  },
  defaultRadius: 6,
  cursorType: 'pointer',
  respectReducedMotion: true,
  components: {
    Anchor: { defaultProps: { inherit: true } },
    Badge: { defaultProps: { variant: 'light', radius: 'sm', tt: 'none', fw: 500 } },
    Button: { ...small, styles: { root: { fontWeight: 500, fontSize: 'var(--mantine-font-size-sm)' } } },
    Checkbox: { defaultProps: { size: 'xs', radius: 4 }, styles: { label: { fontSize: '0.8125rem' } } },
    Radio: { ...small, styles: { label: { fontSize: '0.8125rem' } } },
    Menu: { defaultProps: { shadow: 'md', withInitialFocusPlaceholder: false } },
    Popover: { defaultProps: { shadow: 'md' } },
    SegmentedControl: small,
    Switch: field,
    Text: field,
    Tooltip: {
      defaultProps: {
        multiline: true,
        maw: 380,
        fz: 'xs',
        events: { hover: true, focus: true, touch: true },
      },
      styles: { tooltip: { overflowWrap: 'anywhere' } },
    },
  },
});

const toneOfColour = {
  accent: 'accent',
  blue: 'info',
  green: 'good',
  teal: 'good',
  yellow: 'warn',
  orange: 'warn',
  red: 'bad',
};

/** Mantine's own pale shades are too faint to read, so its colours are mapped to our tones. */
const readable = {
  '--mantine-color-body': 'var(--td-surface)',
  '--mantine-color-text': 'var(--td-text)',
  '--mantine-color-dimmed': 'var(--td-muted)',
  '--mantine-color-placeholder': 'var(--td-muted)',
  '--mantine-color-anchor': 'var(--td-accent)',
  '--mantine-color-error': 'var(--td-bad)',
  '--mantine-color-default-border': 'var(--td-border-strong)',
  '--mantine-color-red-filled': '#c62f28',
  '--mantine-color-red-filled-hover': '#ad2620',
  ...Object.fromEntries(
    Object.entries(toneOfColour).flatMap(([colour, tone]): [string, string][] => [
      [`--mantine-color-${colour}-text`, `var(--td-${tone})`],
      [`--mantine-color-${colour}-outline`, `var(--td-${tone})`],
      [`--mantine-color-${colour}-light-color`, `var(--td-${tone})`],
      [`--mantine-color-${colour}-light`, `var(--td-${tone}-bg)`],
    ]),
  ),
};

export const themeVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: readable,
  dark: readable,
});
