import type { Plan, PlanStep } from '@taintdeck/contract';
import { useUrlState } from '../../navigation/use-url-state';
import { stepKey } from './batches';

/** The node whose details are open. */
export function useChosenNode({ steps }: Plan): readonly [PlanStep | undefined, (step?: PlanStep) => void] {
  const [{ node }, setView] = useUrlState({ node: '' });
  return [
    steps.find((step) => stepKey(step) === node),
    (step) => setView({ node: step && stepKey(step) }, { replace: true }),
  ];
}
