/** One matcher of a rule, such as Host(`a`), with its name in lower case. */
export interface Matcher {
  readonly name: string;
  readonly values: readonly string[];
  readonly negated?: boolean;
}

/** A request fits if it fits all the matchers of any one alternative. */
export type Alternatives = readonly (readonly Matcher[])[];

const TOKEN = /`[^`]*`|"(?:[^"\\]|\\.)*"|\w+|&&|\|\||\S/g;
/** Beyond these, a rule is left unread: multiplying out its brackets could take any time. */
const DEEPEST = 20;
const MOST_ALTERNATIVES = 256;
const MOST_TOKENS = 4096;
/** In Traefik 2, several values of these are alternatives. */
const ANY_OF = /^(host|hostheader|hostregexp|path|pathprefix|method|clientip)$/;

/** A matcher as it is written. */
export type Call = Pick<Matcher, 'name' | 'values'>;

/** Reads a router's rule; `undefined` if Traefik could not either, or if it is too large. */
export function parseRule(rule: string): Alternatives | undefined {
  return parse(rule).alternatives;
}

/** The matchers of a rule; `undefined` if Traefik could not read it, and none if it is too large for us. */
export function callsIn(rule: string): readonly Call[] | undefined {
  const { alternatives, calls, tooLarge } = parse(rule);
  return tooLarge ? [] : alternatives && calls;
}

function parse(rule: string): { alternatives?: Alternatives; calls: Call[]; tooLarge: boolean } {
  const calls: Call[] = [];
  const tokens = (rule.match(TOKEN) ?? []).reverse();
  let tooLarge = tokens.length > MOST_TOKENS;
  let broken = tooLarge;
  const take = (token: string): boolean => !broken && tokens.at(-1) === token && Boolean(tokens.pop());
  const need = (token: string): void => void (broken ||= !take(token));

  const matcher = (): Alternatives => {
    const [written, values] = [tokens.pop() ?? '', [] as string[]];
    const name = written.toLowerCase();
    calls.push({ name: written, values });
    need('(');
    do {
      const text = tokens.pop() ?? '';
      broken ||= !/^["`]./s.test(text);
      values.push(text[0] === '`' ? text.slice(1, -1) : text.slice(1, -1).replace(/\\(.)/g, '$1'));
    } while (take(',') && tokens.at(-1) !== ')');
    need(')');
    return ANY_OF.test(name) ? values.map((value) => [{ name, values: [value] }]) : [[{ name, values }]];
  };
  const term = (depth: number): Alternatives => {
    if ((broken ||= tooLarge ||= depth > DEEPEST)) return [];
    if (take('!')) return [term(depth + 1).flatMap((each) => each.map((inner) => ({ ...inner, negated: true })))];
    if (!take('(')) return matcher();
    const inner = anyOf(depth + 1);
    need(')');
    return inner;
  };
  const allOf = (depth: number): Alternatives => {
    let all = term(depth);
    while (take('&&')) {
      const next = term(depth);
      broken ||= tooLarge ||= all.length * next.length > MOST_ALTERNATIVES;
      all = broken ? [] : all.flatMap((left) => next.map((right) => [...left, ...right]));
    }
    return all;
  };
  const anyOf = (depth: number): Alternatives => {
    const any = [...allOf(depth)];
    while (take('||')) any.push(...allOf(depth));
    return any;
  };

  const alternatives = anyOf(0);
  return { alternatives: broken || tokens.length ? undefined : alternatives, calls, tooLarge };
}
