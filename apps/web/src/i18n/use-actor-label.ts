import { actorLabel, type NamedActor } from '@taintdeck/contract';
import { useLocale } from 'next-intl';

/** A user's name, or a token's with its owner. */
export function useActorLabel(): (actor: NamedActor) => string {
  const locale = useLocale();
  return (actor) => actorLabel(actor, locale);
}
