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

/** For a reason whose `{name}` or `{author}` is an actor's: it is then rendered by `actorLabel`. */
export function actorParams(
  { type, name, owner }: NamedActor,
  as: 'name' | 'author' = 'name',
): Reason['params'] {
  return type === 'token' ? { [as]: name, tokenOwner: owner ?? '' } : { [as]: name };
}

/** What is kept and shown of an actor. */
export function namedActor({ type, name, owner }: NamedActor): Pick<NamedActor, keyof NamedActor> {
  return owner === undefined ? { type, name } : { type, name, owner };
}

/** Reads a JSON column that `namedActor` filled. */
export function storedActor(column: unknown): NamedActor {
  return column as NamedActor;
}
