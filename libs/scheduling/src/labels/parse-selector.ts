import type { LabelSelector, Requirement } from '../model';
import { InvalidInput, refuse } from '../reason';
import { keyProblem, parseInteger, valueProblem } from './syntax';

const tokenPattern = /!=|==|[!=<>(),]|[^\s!=<>(),]+/g;
const symbolPattern = /^[!=<>(),]/;
const operators = new Map([
  ['=', 'In'],
  ['==', 'In'],
  ['in', 'In'],
  ['!=', 'NotIn'],
  ['notin', 'NotIn'],
  ['>', 'Gt'],
  ['<', 'Lt'],
]);

/** The grammar of `kubectl -l`. Empty text selects everything. */
export function parseLabelSelector(text: string): LabelSelector {
  const tokens = new Tokens(text);
  const matchExpressions: Requirement[] = [];
  if (tokens.done) return { matchExpressions };
  do matchExpressions.push(readRequirement(tokens));
  while (tokens.take(','));
  tokens.expectEnd();
  return { matchExpressions };
}

function readRequirement(tokens: Tokens): Requirement {
  const negated = tokens.take('!');
  const key = tokens.word() ?? tokens.fail();
  const badKey = keyProblem(key);
  if (badKey) throw new InvalidInput(badKey);
  if (negated) return { key, operator: 'DoesNotExist' };

  const symbol = tokens.next ?? '';
  const operator = operators.get(symbol);
  if (!operator) return { key, operator: 'Exists' };
  tokens.take(symbol);
  const values = symbol === 'in' || symbol === 'notin' ? readList(tokens) : [tokens.word() ?? ''];
  for (const value of values) {
    const badValue = valueProblem(value);
    if (badValue) throw new InvalidInput(badValue);
    if ((operator === 'Gt' || operator === 'Lt') && parseInteger(value) === undefined) {
      refuse('label_selector_needs_integer', { key, value });
    }
  }
  return { key, operator, values };
}

function readList(tokens: Tokens): string[] {
  if (!tokens.take('(')) tokens.fail();
  const values: string[] = [];
  do values.push(tokens.word() ?? '');
  while (tokens.take(','));
  if (!tokens.take(')')) tokens.fail();
  return values;
}

class Tokens {
  private readonly tokens: readonly string[];
  private at = 0;

  constructor(private readonly selector: string) {
    this.tokens = selector.match(tokenPattern) ?? [];
  }

  get next(): string | undefined {
    return this.tokens[this.at];
  }

  get done(): boolean {
    return this.next === undefined;
  }

  take(token: string): boolean {
    if (this.next !== token) return false;
    this.at++;
    return true;
  }

  word(): string | undefined {
    return this.next === undefined || symbolPattern.test(this.next) ? undefined : this.tokens[this.at++];
  }

  expectEnd(): void {
    if (!this.done) this.fail();
  }

  fail(): never {
    const { selector, next } = this;
    return next === undefined
      ? refuse('label_selector_ends_early', { selector })
      : refuse('label_selector_unexpected', { selector, found: next });
  }
}
