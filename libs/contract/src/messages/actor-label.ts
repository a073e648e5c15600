import type { Reason } from '@taintdeck/scheduling';

export interface NamedActor {
  readonly type: string;
  readonly name: string;
  readonly owner?: string;
}

const tokenLabels = {
  en: ({ name, owner }: NamedActor) => (owner ? `${owner}'s token ${name}` : `token ${name}`),
  zh: ({ name, owner }: NamedActor) => (owner ? `${owner} 的令牌 ${name}` : `令牌 ${name}`),
};

/** Whoever makes a token chooses its name, so that name comes last, where it can neither mislead nor push the rest out of sight. */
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
