import { Interner, slim } from '@taintdeck/kube/records';
import { stateOf } from '@taintdeck/scheduling';

export function stateOfObjects(objects) {
  const interner = new Interner();
  return stateOf(objects.map((object) => slim(object.kind, object, interner)));
}
