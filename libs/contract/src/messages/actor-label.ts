import type { Reason } from '@taintdeck/scheduling';

export interface NamedActor {
  readonly type: string;
  readonly name: string;
  readonly owner?: string;
}

const tokenLabels = {
  en: ({ name, owner }: NamedActor) => `${name} (${owner ? `token of ${owner}` : 'token'})`,
  zh: ({ name, owner }: NamedActor) => `${name}（${owner ? `${owner} 的令牌` : '令牌'}）`,
};

/** Whoever makes a token chooses its name, so that name is never shown alone. */
export function actorLabel(actor: NamedActor, locale: keyof typeof tokenLabels = 'en'): string {
  return actor.type === 'token' ? tokenLabels[locale](actor) : actor.name;
}

/** For a reason whose `{name}` is an actor's: it is then rendered by `actorLabel`. */
export function actorParams({ type, name, owner }: NamedActor): Reason['params'] {
  return type === 'token' ? { name, tokenOwner: owner ?? '' } : { name };
}
