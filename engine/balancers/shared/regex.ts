/** Why a text is no regular expression for RE2, the engine of Go and of most proxies; nothing if it is one, or may be. */
export function re2Fault(pattern: string): string | undefined {
  if (pattern.length > 4096 || pattern.includes('\\Q')) return undefined;
  // What stays is the structure: each escape and each class becomes one plain character.
  const bare = pattern.replace(/\\[1-9](?!\d)|\\.|\[\^?\]?(?:\[:\w+:\]|\\.|[^\]\\])*\]/gs, (part) =>
    /^\\[1-9]$/.test(part) ? '\0' : 'x',
  );
  if (/\(\?<?[=!]/.test(bare)) return 'RE2 has no look-ahead or look-behind';
  if (bare.includes('\0')) return 'RE2 has no back-references';
  if (/(^|[(|])[*+]|^\?|\*\*/.test(bare)) return 'a *, + or ? there has nothing to repeat';
  if (bare.includes('[')) return 'a [ is never closed';
  let depth = 0;
  for (const char of bare) if (depth >= 0) depth += Number(char === '(') - Number(char === ')');
  return depth ? 'its brackets do not pair up' : undefined;
}

/** The first part of a path that only a pattern would have. OData's `$` and brackets occur in real paths. */
export function patternIn(path: string): string | undefined {
  return /\(\.[*+]\??\)|\.[*+]|\([^()]{0,80}\|[^()]{0,80}\)|\(\?|\[[^[\]]{1,80}\]|\\[dw./]|\{[^{}]{1,80}\}|[*^?]|\$$/.exec(
    path,
  )?.[0];
}
