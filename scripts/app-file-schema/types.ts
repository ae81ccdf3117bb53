import ts from 'typescript';
import type { Schema } from '../../constructs/app-files/schema';
import { inPlainSpelling } from '../../constructs/output/plain-spelling';
import { commentOf, tagOf } from '../docs/public-api';

/** Types that a file gives as text. `spellings.ts` reads each. */
const AS_TEXT: Readonly<Record<string, Schema | undefined>> = {
  Duration: { type: 'string', pattern: '^(\\d+(\\.\\d+)?(ms|s|m|h)){1,4}$', examples: ['30s', '2m', '1h30m'] },
  Size: { type: 'string', examples: ['512Ki', '10Mi'] },
  Entrance: { type: 'string', description: 'The name of an Entrance, or NAMESPACE/NAME.' },
};

/** In a union, these stand for cdk8s-plus objects, which only a program can make. */
const OBJECTS_ONLY = /^(object|AnyObject|Named)$|^\(AnyObject &/;

const KEYWORDS = new Map<ts.SyntaxKind, Schema>([
  [ts.SyntaxKind.StringKeyword, { type: 'string' }],
  [ts.SyntaxKind.NumberKeyword, { type: 'number' }],
  [ts.SyntaxKind.BooleanKeyword, { type: 'boolean' }],
  [ts.SyntaxKind.ObjectKeyword, { type: 'object', additionalProperties: {} }],
  [ts.SyntaxKind.UnknownKeyword, {}],
]);

/** Turns TypeScript's types into JSON Schema. It throws for one that YAML cannot spell, so none is left out unseen. */
export class SchemaOfTypes {
  readonly definitions: Record<string, Schema> = {};

  constructor(private readonly checker: ts.TypeChecker) {}

  /** An object with these members and no others. */
  objectOf(members: readonly ts.PropertySignature[]): Schema {
    const properties = members.map((member) => {
      const fallback = tagOf(member, 'default')?.replace(/^- /, '').replace(/\s+/g, ' ');
      const description = inPlainSpelling(`${commentOf(member)}${fallback ? ` Default: ${fallback}.` : ''}`.trim());
      return [member.name.getText(), { ...this.of(member.type), ...(description && { description }) }] as const;
    });
    const required = members.filter((member) => !member.questionToken).map((member) => member.name.getText());
    return closed(Object.fromEntries(properties), required);
  }

  membersOf(node: ts.Node): ts.PropertySignature[] {
    if (ts.isIntersectionTypeNode(node)) return node.types.flatMap((part) => this.membersOf(part));
    if (ts.isInterfaceDeclaration(node) || ts.isTypeLiteralNode(node)) {
      const bases = ts.isInterfaceDeclaration(node) ? (node.heritageClauses ?? []).flatMap(({ types }) => types) : [];
      const own = node.members.filter(ts.isPropertySignature).filter((each) => tagOf(each, 'internal') === undefined);
      return [...bases.flatMap((base) => this.membersOf(base)), ...own];
    }
    const { name, args, declaration } = this.referenceOf(node);
    if (name !== 'Omit' && name !== 'Pick') return this.membersOf(declaration ?? cannotSpell(node));
    const isNamed = (member: ts.PropertySignature): boolean => args[1].getText().includes(`'${member.name.getText()}'`);
    return this.membersOf(args[0]).filter((member) => isNamed(member) === (name === 'Pick'));
  }

  private of(node: ts.TypeNode | undefined): Schema {
    if (!node) throw new Error('Each prop needs a type.');
    if (ts.isParenthesizedTypeNode(node) || ts.isTypeOperatorNode(node)) return this.of(node.type);
    if (ts.isArrayTypeNode(node)) return { type: 'array', items: this.of(node.elementType) };
    if (ts.isUnionTypeNode(node)) return this.unionOf(node.types);
    if (ts.isLiteralTypeNode(node) && ts.isStringLiteral(node.literal)) {
      return { type: 'string', enum: [node.literal.text] };
    }
    if (ts.isIndexedAccessTypeNode(node)) {
      const key = node.indexType.getText().slice(1, -1);
      return this.of(this.membersOf(node.objectType).find(({ name }) => name.getText() === key)?.type);
    }
    if (ts.isIntersectionTypeNode(node)) {
      const name = node.types.flatMap((part) => this.nameOfPart(part)).join('-');
      return this.define(name, () => this.objectOf(this.membersOf(node)));
    }
    return KEYWORDS.get(node.kind) ?? this.named(node);
  }

  private named(node: ts.TypeNode): Schema {
    const { name, args, declaration } = this.referenceOf(node);
    const text = AS_TEXT[name];
    if (text) return this.define(name, () => text);
    if (name === 'AnyString') return { type: 'string' };
    if (name === 'Shape') return this.of(args[0]);
    if (name === 'Record') return { type: 'object', additionalProperties: this.of(args[1]) };
    if (!declaration) return cannotSpell(node);
    if (ts.isInterfaceDeclaration(declaration)) return this.define(name, () => this.objectOf(this.membersOf(node)));
    if (ts.isClassDeclaration(declaration)) return this.define(name, () => this.choiceOf(declaration));
    if (ts.isTypeAliasDeclaration(declaration)) return this.of(declaration.type);
    if (!ts.isEnumDeclaration(declaration)) return cannotSpell(node);
    return { type: 'string', enum: declaration.members.map((each) => String(this.checker.getConstantValue(each))) };
  }

  private unionOf(types: readonly ts.TypeNode[]): Schema {
    const takesText = types.some(({ kind }) => kind === ts.SyntaxKind.StringKeyword);
    const options = types
      .filter((type) => !OBJECTS_ONLY.test(type.getText()) && !(takesText && AS_TEXT[type.getText()]))
      .map((type) => this.of(type));
    if (options.length === 1) return options[0];
    if (options.some(({ type }) => type !== 'string')) return { anyOf: options };
    const values = options.flatMap((option) => option.enum ?? []);
    return { type: 'string', [options.every((option) => option.enum) ? 'enum' : 'examples']: values };
  }

  /** A class with static factories: a factory's name, or a map from that name to its argument. */
  private choiceOf(declaration: ts.ClassDeclaration): Schema {
    const factories = declaration.members
      .filter(ts.isMethodDeclaration)
      .filter((method) => ts.getCombinedModifierFlags(method) & ts.ModifierFlags.Static);
    if (!factories.length) cannotSpell(declaration);
    const bare = factories.filter(({ parameters }) => parameters.every((each) => each.initializer));
    const withArgument = factories
      .filter(({ parameters }) => parameters.length)
      .map((method) => [
        method.name.getText(),
        { ...this.of(method.parameters[0].type), description: inPlainSpelling(commentOf(method)) },
      ]);
    const names: Schema[] = bare.length ? [{ type: 'string', enum: bare.map(({ name }) => name.getText()) }] : [];
    return { anyOf: [...names, { ...closed(Object.fromEntries(withArgument)), minProperties: 1, maxProperties: 1 }] };
  }

  private define(name: string, make: () => Schema): Schema {
    if (!(name in this.definitions)) {
      // A type may hold itself.
      this.definitions[name] = {};
      this.definitions[name] = make();
    }
    return { $ref: `#/definitions/${name}` };
  }

  private nameOfPart(part: ts.TypeNode): string[] {
    if (ts.isTypeLiteralNode(part)) return this.membersOf(part).map(({ name }) => name.getText());
    const { name, args } = this.referenceOf(part);
    return name === 'Omit' || name === 'Pick' ? this.nameOfPart(args[0]) : [name];
  }

  private referenceOf(node: ts.Node): { name: string; args: readonly ts.TypeNode[]; declaration?: ts.Declaration } {
    if (!ts.isTypeReferenceNode(node) && !ts.isExpressionWithTypeArguments(node)) return cannotSpell(node);
    const written = ts.isTypeReferenceNode(node) ? node.typeName : node.expression;
    const symbol = this.checker.getSymbolAtLocation(written);
    const target = symbol && symbol.flags & ts.SymbolFlags.Alias ? this.checker.getAliasedSymbol(symbol) : symbol;
    const declaration = target?.declarations?.at(0);
    const prefix = declaration?.getSourceFile().fileName.endsWith('/kube.ts') ? 'kube.' : '';
    return { name: prefix + written.getText().replace(/^kube\./, ''), args: node.typeArguments ?? [], declaration };
  }
}

function closed(properties: Record<string, Schema>, required: readonly string[] = []): Schema {
  return { type: 'object', properties, ...(required.length && { required }), additionalProperties: false };
}

function cannotSpell(node: ts.Node): never {
  throw new Error(`An app file cannot spell ${node.getText()}. Give it a spelling, or add its prop to CODE_ONLY.`);
}
