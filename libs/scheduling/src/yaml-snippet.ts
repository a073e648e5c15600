import { stringify } from 'yaml';

/** YAML for a person to paste. Kubernetes reads YAML 1.1, where an unquoted `yes` is no string. */
export const yamlSnippet = (value: object): string =>
  stringify(value, { compat: 'yaml-1.1', lineWidth: 0, aliasDuplicateObjects: false });
