import { join } from 'node:path';
import ts from 'typescript';

const ENTRY = join(__dirname, '../../constructs/index.ts');

export interface PublicApi {
  readonly checker: ts.TypeChecker;
  /** Of all that the package exports. */
  readonly declarations: readonly ts.Declaration[];
}

export function readPublicApi(): PublicApi {
  const program = ts.createProgram([ENTRY], { module: ts.ModuleKind.Node16, noLib: true, types: [] });
  const checker = program.getTypeChecker();
  const entry = program.getSourceFile(ENTRY);
  const module = entry && checker.getSymbolAtLocation(entry);
  const declarations = (module ? checker.getExportsOfModule(module) : []).flatMap(
    (symbol) => checker.getAliasedSymbol(symbol).declarations ?? [],
  );
  return { checker, declarations };
}

export function commentOf(node: ts.Node): string {
  const [doc] = ts.getJSDocCommentsAndTags(node).filter(ts.isJSDoc);
  return (ts.getTextOfJSDocComment(doc?.comment) ?? '').replace(/\s+/g, ' ');
}

export function tagOf(node: ts.Node, name: string): string | undefined {
  const tag = ts.getJSDocTags(node).find(({ tagName }) => tagName.text === name);
  return tag && (ts.getTextOfJSDocComment(tag.comment) ?? '');
}
