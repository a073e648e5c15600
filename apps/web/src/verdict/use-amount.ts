import { useFormatter } from 'next-intl';

const gibibyte = 2 ** 30;

/** An amount as the API counts it (millicores, bytes or pieces), as people write it. */
export function useAmount(): (resource: string, amount: number) => string {
  const format = useFormatter();
  const short = (value: number): string => format.number(value, { maximumFractionDigits: 2 });
  return (resource, amount) => {
    if (resource === 'cpu') return short(amount / 1000);
    if (!/^(memory|ephemeral-storage|hugepages-.*)$/.test(resource)) return short(amount);
    return Math.abs(amount) < gibibyte ? `${short(amount / 2 ** 20)}Mi` : `${short(amount / gibibyte)}Gi`;
  };
}
