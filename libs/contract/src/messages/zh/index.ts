import type { english } from '../en';
import { access } from './access';
import { check } from './check';
import { admissionPolicy } from './admission-policy';
import { clusters } from './clusters';
import { dedications } from './dedications';
import { enforcement } from './enforcement';
import { evidence } from './evidence';
import { findings } from './findings';
import { history } from './history';
import { impact } from './impact';
import { kube } from './kube';
import { maintenance } from './maintenance';
import { manifests } from './manifests';
import { notifications } from './notifications';
import { outcomes } from './outcomes';
import { occupancy } from './occupancy';
import { placement } from './placement';
import { plans } from './plans';
import { reports } from './reports';
import { rules } from './rules';
import { sample } from './sample';
import { scheduling } from './scheduling';
import { server } from './server';
import { settingsFile } from './settings-file';
import { signIn } from './sign-in';
import { sources } from './sources';
import { whatIf } from './what-if';

export const chinese: Record<keyof typeof english, string> = {
  ...access,
  ...check,
  ...admissionPolicy,
  ...clusters,
  ...dedications,
  ...enforcement,
  ...evidence,
  ...findings,
  ...history,
  ...impact,
  ...kube,
  ...maintenance,
  ...manifests,
  ...notifications,
  ...outcomes,
  ...occupancy,
  ...placement,
  ...plans,
  ...reports,
  ...rules,
  ...sample,
  ...scheduling,
  ...server,
  ...settingsFile,
  ...signIn,
  ...sources,
  ...whatIf,
};
