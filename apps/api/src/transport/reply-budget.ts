import { DomainError } from '@taintdeck/platform';
import { Kind, type FieldNode, type GraphQLResolveInfo, type SelectionSetNode } from 'graphql';

const replyLimits = { values: 200_000, characters: 4 * 1024 * 1024, label: '4 MiB' };

/** What one GraphQL request may still be sent. Aliases repeat a long list or text, which no static cost can know. */
export class ReplyBudget {
  private values = 0;
  private characters = 0;

  /** Throws before GraphQL writes out a root field that is too much. After that, every further one is refused. */
  spend(
    result: unknown,
    { fieldNodes, fragments }: Pick<GraphQLResolveInfo, 'fieldNodes' | 'fragments'>,
  ): void {
    const visit = (value: unknown, { selectionSet }: FieldNode): void => {
      this.values++;
      this.refuseIfSpent();
      if (!selectionSet)
        this.characters += typeof value === 'string' ? value.length : JSON.stringify(value ?? null).length;
      else if (Array.isArray(value)) for (const item of value) select(item, selectionSet);
      else select(value, selectionSet);
    };
    const select = (value: unknown, selectionSet: SelectionSetNode): void => {
      if (typeof value !== 'object' || value === null) return;
      for (const selection of selectionSet.selections) {
        if (selection.kind === Kind.FIELD) {
          const member = (value as Record<string, unknown>)[selection.name.value];
          this.characters += (selection.alias ?? selection.name).value.length;
          if (Array.isArray(member)) this.values += member.length;
          visit(member, selection);
        } else {
          const fragment =
            selection.kind === Kind.INLINE_FRAGMENT ? selection : fragments[selection.name.value];
          if (fragment) select(value, fragment.selectionSet);
        }
      }
    };
    for (const field of fieldNodes) visit(result, field);
    this.refuseIfSpent();
  }

  refuseIfSpent(): void {
    if (this.values <= replyLimits.values && this.characters <= replyLimits.characters) return;
    throw new DomainError('too-large', 'reply_too_large', {
      values: replyLimits.values,
      limit: replyLimits.label,
    });
  }
}
