/** The text of one document. */
export interface Chunk {
  readonly text: string;
  /** Its first line in the file, from 1. */
  readonly line: number;
}

/** A `List` longer than this is parsed item by item, which takes a fraction of the memory. */
const LONG_LIST = 1_000_000;

/** Cuts a file into documents before parsing, as kubectl does, so that a broken one hides no other. */
export function splitDocuments(file: string): Chunk[] {
  return numbered(splitJson(file) ?? splitYaml(file), 1).flatMap((chunk) =>
    chunk.text.length > LONG_LIST ? splitList(chunk) : chunk,
  );
}

function numbered(texts: readonly string[], line: number): Chunk[] {
  return texts.map((text) => {
    const chunk = { text, line };
    line += countLines(text, text.length);
    return chunk;
  });
}

/** The line ends before an offset. */
export function countLines(text: string, end: number): number {
  let count = 0;
  for (let at = text.indexOf('\n'); at >= 0 && at < end; at = text.indexOf('\n', at + 1)) count++;
  return count;
}

function splitYaml(file: string): string[] {
  const text = file.includes('%YAML') ? file.replace(/^%YAML .*/gm, '') : file;
  return text.split(/(?<![^\n])(?:---|\.\.\.)(?![^\s#])/);
}

/** JSON values one after another, as `jq` prints them; nothing if there is anything else between them. */
function splitJson(text: string): string[] | undefined {
  if (!/^\s*\{\s*"/.test(text)) return undefined;
  const { objects, rest, stopped } = jsonObjects(text);
  return stopped ? undefined : [...objects, rest];
}

/** The objects at the start of a text, each with the white space and any `separator` before it. */
function jsonObjects(text: string, separator?: string): { objects: string[]; rest: string; stopped: boolean } {
  const objects: string[] = [];
  let [start, at, depth] = [0, 0, 0];
  for (; at < text.length; at++) {
    const char = text[at];
    if (char === '{') depth++;
    else if (depth === 0 && char === separator && at === start) start++;
    else if (depth === 0 && char > ' ') break;
    else if (char === '"') at = endOfString(text, at);
    else if (char === '}' && --depth === 0) objects.push(text.slice(start, (start = at + 1)));
  }
  return { objects, rest: text.slice(start), stopped: at < text.length };
}

function endOfString(text: string, start: number): number {
  let at = start + 1;
  while (at < text.length && text[at] !== '"') at += text[at] === '\\' ? 2 : 1;
  return at;
}

/** A `List` as kubectl prints it becomes an empty one and its items. Any other document stays whole. */
function splitList(chunk: Chunk): Chunk[] {
  const { text, line } = chunk;
  const opening = /^items:\n(?=( *)- )|"items": ?\[/m.exec(text);
  // An alias may reach from one item into another.
  if (!opening || (opening[1] !== undefined && usesAliases(text))) return [chunk];
  const start = opening.index + opening[0].length;
  const [head, body] = [text.slice(0, start), text.slice(start)];
  const { objects, rest } = opening[1] === undefined ? jsonObjects(body, ',') : yamlItems(body, opening[1]);
  if (!/^kind: List$|"kind": ?"List"/m.test(head + rest) || head.length + rest.length > LONG_LIST) return [chunk];
  const shell = head + '\n'.repeat(countLines(body, body.length - rest.length)) + rest;
  return [{ text: shell, line }, ...numbered(objects, line + countLines(head, head.length))];
}

function usesAliases(text: string): boolean {
  const namesAfter = (mark: RegExp): string[] => text.match(mark)?.map((found) => found.slice(1)) ?? [];
  const anchors = new Set(namesAfter(/&(?<=[\s[{,]&)[^\s,[\]{}]+/g));
  return anchors.size > 0 && namesAfter(/\*[^\s,[\]{}]+/g).some((name) => anchors.has(name));
}

function yamlItems(text: string, indent: string): { objects: string[]; rest: string } {
  const end = text.search(/^\w|$(?![^])/m);
  return { objects: text.slice(0, end).split(new RegExp(`(?<=\\n)(?=${indent}- )`)), rest: text.slice(end) };
}
