import { anything, fields, flag, freeText, identifier, listOf, mapOf, text, type Check } from './checks';
import { labels } from './taint-shapes';

export const metadata = fields({
  name: identifier,
  generateName: identifier,
  namespace: identifier,
  uid: identifier,
  labels,
  annotations: mapOf(freeText),
  ownerReferences: listOf(
    fields(
      { kind: identifier, name: identifier, uid: identifier, controller: flag },
      { required: ['kind', 'name'] },
    ),
  ),
});

export const object = (shape: Record<string, Check>, ...required: string[]): Check =>
  fields({ apiVersion: text, kind: anything, metadata, ...shape }, { required: ['metadata', ...required] });
