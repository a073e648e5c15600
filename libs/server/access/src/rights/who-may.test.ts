import { anonymous } from '@taintdeck/platform';
import { mayChangeTaint, mayChangeToleration } from './edit-rights';
import { byHolder, holders, team } from './holders.test-kit';
import { isWithinRights } from './within-rights';

const cluster = 'prod-eu';
const taint = (owner, key, effect) => (actor) =>
  mayChangeTaint(actor, { cluster, nodeLabels: { team: owner }, key, effect }).allowed;
const tolerate = (namespace, key, effect?) => (actor) =>
  mayChangeToleration(actor, { cluster, namespace, toleration: { key, effect } }).allowed;
const mint = (grant) => (actor) => isWithinRights(grant, actor);

// prettier-ignore
const table = [
  //                                        admin editor evictor nodes spaces both split abroad approver deputy auditor viewer tenant nobody
  ['add ml/a to an ml node',                 'Y     Y      Y       Y     n      Y    Y     n      n        n      n       n      n      n', taint('ml', 'ml/a', 'NoSchedule')],
  ['add it as PreferNoSchedule',             'Y     Y      Y       Y     n      Y    Y     n      n        n      n       n      n      n', taint('ml', 'ml/a', 'PreferNoSchedule')],
  ['add it as NoExecute',                    'Y     n      Y       n     n      Y    n     n      n        n      n       n      n      n', taint('ml', 'ml/a', 'NoExecute')],
  ['add it to a web node',                   'Y     Y      Y       n     n      n    n     n      n        n      n       n      n      n', taint('web', 'ml/a', 'NoSchedule')],
  ['add web/a to an ml node',                'Y     Y      Y       n     n      n    n     n      n        n      n       n      n      n', taint('ml', 'web/a', 'NoSchedule')],
  ['add web/a to a web node',                'Y     Y      Y       n     n      n    Y     n      n        n      n       n      n      n', taint('web', 'web/a', 'NoSchedule')],
  ['tolerate ml/b in ml',                    'Y     Y      Y       n     Y      Y    n     n      n        n      n       n      n      n', tolerate('ml', 'ml/b', 'NoSchedule')],
  ['tolerate it in shop',                    'Y     Y      Y       n     n      n    n     n      n        n      n       n      n      n', tolerate('shop', 'ml/b', 'NoSchedule')],
  ['tolerate it with every effect',          'Y     n      Y       n     n      Y    n     n      n        n      n       n      n      n', tolerate('ml', 'ml/b')],
  ['tolerate every key',                     'Y     Y      Y       n     n      n    n     n      n        n      n       n      n      n', tolerate('ml', undefined, 'NoSchedule')],
  ['make a token that sees everything',      'Y     Y      Y       n     n      n    Y     n      Y        Y      Y       Y      n      n', mint({ role: 'viewer' })],
  ["make a token for the team's taints",     'Y     Y      Y       Y     n      n    Y     n      n        n      n       n      n      n', mint(team)],
];

it.each(table)('who may %s', (_action, marks, allows) => {
  const found = Object.values(holders).map((grants) => (allows({ ...anonymous, grants }) ? 'Y' : 'n'));
  expect(byHolder(found)).toEqual(byHolder(marks.split(/ +/)));
});
