import type { UseQueryResult } from '@tanstack/react-query';
import { getPlan, type Plan } from '@taintdeck/contract';
import { useState } from 'react';
import { useOperation } from '../../api/use-operation';
import { useNow } from '../../kit/time';

const everyMs = 10_000;
const ofPlan = { topics: ['plans', 'changes'] };
/** Who is down changes with the pods. It also polls, so that silence cannot pass for calm. */
const ofRun = { topics: [...ofPlan.topics, 'state', 'clusters'], everyMs };

export function useFollowedPlan(id: string): { query: UseQueryResult<Plan>; isCurrent: boolean } {
  const [runs, setRuns] = useState(false);
  const query = useOperation(getPlan, { id }, { ...(runs ? ofRun : ofPlan), enabled: id !== '' });
  const runsNow = !!query.data?.run && query.data.appliedAt !== null;
  if (runsNow !== runs) setRuns(runsNow);
  const age = useNow() - query.dataUpdatedAt;
  return { query, isCurrent: query.error === null && age < 3 * everyMs };
}
