import { planInput, type PlanInput } from '@taintdeck/contract';
import { yamlFault } from '@taintdeck/manifests';
import { parseDocument } from 'yaml';
import { z } from 'zod';
import { UsageError } from '../terminal/failure';
import { withoutSpace } from '../input/parse-time';
import { oneSource, textOf } from '../input/sources';

const isInstant = (key: unknown): boolean => key === 'startAt' || key === 'expiresAt';

/** The body of `POST /plans`, as YAML or JSON. */
export async function readPlanFile(path: string): Promise<PlanInput> {
  const source = await oneSource(path);
  const text = await textOf(source, 2);
  const document = parseDocument(text, { prettyErrors: false });
  // An unquoted selector such as `!gpu` is a tag, which the library only warns of.
  const [fault] = [...document.errors, ...document.warnings];
  if (fault?.code === 'MULTIPLE_DOCS')
    throw new UsageError(`${source.name}: It holds several documents, and a plan is one.`);
  if (fault) throw yamlFault(source.name, text, fault);
  const written: unknown = document.toJS({
    reviver: (key, value) => (isInstant(key) && typeof value === 'string' ? withoutSpace(value) : value),
  });
  if (written === null) throw new UsageError(`${source.name}: It is empty, so there is no plan.`);
  const { data, error } = planInput.safeParse(written);
  if (data) return data;
  const problems = error.issues.map(({ path: at, message }) =>
    [z.core.toDotPath(at), message].filter(Boolean).join(': '),
  );
  throw new UsageError(`${source.name}: ${problems.join('; ')}`);
}
