export { AccessLog } from './access-log';
export { AccessGuard } from './access.guard';
export { AccessModule } from './access.module';
export { mayApproveTaint, mayApproveToleration, mayChangeTaint, mayChangeToleration } from './edit-rights';
export { RefusalLog } from './log/refusal-log';
export { Setup } from './people/setup';
export { hashOf, randomSecret } from './random-secret';
export { KeyRing } from './recovery/key-ring';
export { recoverPassword } from './recovery/recover-password';
export { rotateKey } from './recovery/rotate-key';
export { sealedColumns, sealedValues } from './recovery/sealed-columns';
export { operator, refuseMissingDatabase, type Installation } from './recovery/with-database';
export {
  grantSetsOf,
  holdsRole,
  seesEverything,
  NamespaceScope,
  namespaceScopeOf,
  type RoleRule,
} from './namespace-scope';
export { inScope } from './wildcard';
export { isUserName } from './people/is-user-name';
