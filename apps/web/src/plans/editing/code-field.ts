import { verbatim } from '../../kit/verbatim';
import classes from '../plans.module.css';

/** For a field that holds Kubernetes' text rather than words. */
export const codeField = {
  size: 'xs',
  className: classes.code,
  ...verbatim,
} as const;
