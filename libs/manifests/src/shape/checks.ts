import type { Reason } from '@taintdeck/scheduling';
import { excerpt } from '../reading/manifest-error';
import { nearMiss } from './near-miss';

export type Path = readonly (string | number)[];
export type Fields = Record<string, unknown>;

/** A value that Kubernetes would refuse. */
export class ShapeFault extends Error {
  constructor(
    readonly path: Path,
    readonly code: string,
    readonly params: Reason['params'],
  ) {
    super(code);
  }
}

/** One object's check: where it has got to, and how far to trust what it does not know. */
export class Inspection {
  private readonly path: (string | number)[] = [];

  constructor(
    /** An API server has stored the object, so what is unknown in it is new, not wrong. */
    readonly stored: boolean,
    readonly comparisonOperators: boolean,
    private readonly onNote: (path: Path, code: string, params: Reason['params']) => void,
  ) {}

  /** Null is the same as absent. */
  enter(step: string | number, value: unknown, check: Check): void {
    if (value == null) return;
    this.path.push(step);
    check(value, this);
    this.path.pop();
  }

  refuse(code: string, params: Reason['params'] = {}, ...below: Path): never {
    throw new ShapeFault([...this.path, ...below], code, params);
  }

  note(code: string, params: Reason['params'], ...below: Path): void {
    this.onNote([...this.path, ...below], code, params);
  }
}

export type Check = (value: unknown, inspection: Inspection) => void;

export const isObject = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** Helm, Jinja, ERB, envsubst and Kustomize placeholders. */
export const looksLikeTemplate = (text: string): boolean => /\{\{|\{%|<%|\$[{(]/.test(text);

function refuseTemplate(value: unknown, inspection: Inspection): void {
  if (typeof value === 'string' && looksLikeTemplate(value)) {
    inspection.refuse('manifest_template', { text: excerpt(value) });
  }
}

function wrongType(expected: string, value: unknown, inspection: Inspection): never {
  refuseTemplate(value, inspection);
  return inspection.refuse('manifest_wrong_type', { expected, found: excerpt(JSON.stringify(value)) });
}

export const anything: Check = () => undefined;

export const freeText: Check = (value, inspection) => {
  if (typeof value === 'string') return;
  if (typeof value === 'object') wrongType('string', value, inspection);
  inspection.refuse('manifest_unquoted', { type: typeof value, text: JSON.stringify(value) });
};

/** A string that names something, and so cannot hold a template's placeholder. */
export const text: Check = (value, inspection) => {
  freeText(value, inspection);
  refuseTemplate(value, inspection);
};

const longestIdentifier = 253;

/** A string that things are looked up by. Kubernetes allows none longer, and a database index has a limit too. */
export const identifier: Check = (value, inspection) => {
  text(value, inspection);
  if (typeof value === 'string' && value.length > longestIdentifier)
    inspection.refuse('manifest_too_long', { length: value.length, limit: longestIdentifier });
};

const accepting =
  (expected: string, test: (value: unknown) => boolean): Check =>
  (value, inspection) => {
    if (!test(value)) wrongType(expected, value, inspection);
  };

const quantityForm = /^[-+]?(?:\d+(?:\.\d*)?|\.\d+)(?:[KMGTPE]i|[numkMGTPE]|[eE][-+]?\d+)?$/;

export const flag = accepting('boolean', (value) => typeof value === 'boolean');
export const integer = accepting('integer', Number.isInteger);
export const positive = accepting('positive', (value) => Number.isInteger(value) && Number(value) > 0);
export const quantity = accepting(
  'quantity',
  (value) => typeof value === 'number' || (typeof value === 'string' && quantityForm.test(value.trim())),
);
export const countOrPercentage = accepting(
  'percentage',
  (value) => Number.isInteger(value) || (typeof value === 'string' && /^\d+%$/.test(value)),
);

export const listOf =
  (item: Check): Check =>
  (value, inspection) => {
    if (!Array.isArray(value)) return wrongType('list', value, inspection);
    value.forEach((member, index) => inspection.enter(index, member, item));
  };

export const mapOf =
  (member: Check): Check =>
  (value, inspection) => {
    if (!isObject(value)) return wrongType('object', value, inspection);
    for (const key of Object.keys(value)) inspection.enter(key, value[key], member);
  };

export const all =
  (...checks: Check[]): Check =>
  (value, inspection) => {
    for (const check of checks) check(value, inspection);
  };

/** For what an API server stores without checking it as strictly. */
export const unlessStored =
  (check: Check): Check =>
  (value, inspection) => {
    if (!inspection.stored) check(value, inspection);
  };

/** Ignoring one of these at the wrong level would silently change the verdict. */
const placementFields = ['tolerations', 'taints', 'nodeSelector', 'nodeName', 'affinity', 'nodeAffinity'];
const rememberedKeys = 500;

interface FieldRules {
  readonly required?: readonly string[];
  /** All of its fields are listed, so any other is a mistake. */
  readonly complete?: boolean;
  /** Where an operator's resource keeps its placement fields, if not in a pod spec. */
  readonly placementUnder?: string;
}

export function fields(shape: Readonly<Record<string, Check>>, rules: FieldRules = {}): Check {
  const checks = new Map(Object.entries(shape));
  const names = [...checks.keys()];
  const harmless = new Set<string>();

  function checkUnlisted(key: string, inspection: Inspection): void {
    const meant = nearMiss(key, names);
    if (meant) inspection.refuse('manifest_misspelt_field', { meant }, key);
    const misplaced = nearMiss(key, placementFields);
    if (misplaced && rules.placementUnder)
      inspection.refuse('manifest_misplaced_in_resource', { under: rules.placementUnder }, key);
    if (misplaced) inspection.refuse('manifest_misplaced_field', { meant: misplaced }, key);
    if (rules.complete && !inspection.stored) {
      inspection.refuse('manifest_unknown_field', { known: names.join(', ') }, key);
    }
    if (!rules.complete && harmless.size < rememberedKeys) harmless.add(key);
  }

  return (value, inspection) => {
    if (!isObject(value)) return wrongType('object', value, inspection);
    for (const key of Object.keys(value)) {
      const check = checks.get(key);
      if (check) inspection.enter(key, value[key], check);
      else if (!harmless.has(key)) checkUnlisted(key, inspection);
    }
    const missing = rules.required?.find((key) => value[key] == null || value[key] === '');
    if (missing) inspection.refuse('manifest_missing_field', {}, missing);
  };
}

export const holding = (name: string, check: Check, others: Record<string, Check> = {}): Check =>
  fields({ [name]: check, ...others }, { required: [name] });

/** One of a set of words that a newer Kubernetes may extend. */
export const oneOf =
  (...known: string[]): Check =>
  (value, inspection) => {
    identifier(value, inspection);
    if (typeof value !== 'string' || value === '' || known.includes(value)) return;
    const params = { value: excerpt(value) };
    const meant = nearMiss(value, known);
    if (meant) inspection.refuse('manifest_misspelt_value', { ...params, meant });
    if (!inspection.stored)
      inspection.refuse('manifest_unknown_value', { ...params, known: known.join(', ') });
    inspection.note('manifest_newer_value', params);
  };
