import ts from 'typescript';
import { commentOf, type PublicApi, tagOf } from './public-api';
import { table } from './table';

/** Interfaces that users read, or that others fold in, and so are no props to look up. */
const NOT_PROPS = ['Balancer', 'Named', 'RuleDescription'];

/** A table for each public interface, from its doc comments. One that extends others lists only its own members. */
export function props({ declarations }: PublicApi): string {
  const interfaces = declarations.filter(ts.isInterfaceDeclaration);
  const folded = (name: string): ts.TypeElement[] =>
    interfaces.filter((each) => each.name.text === name).flatMap((each) => [...each.members]);
  return interfaces
    .filter(({ name }) => !NOT_PROPS.includes(name.text))
    .map((declaration) => {
      const bases = (declaration.heritageClauses ?? []).flatMap((clause) => clause.types.map((type) => type.getText()));
      const members = [...bases.filter((base) => NOT_PROPS.includes(base)).flatMap(folded), ...declaration.members];
      const links = bases
        .filter((base) => !NOT_PROPS.includes(base) && base !== 'IConstruct')
        .map((base) => {
          // Kubernetes' own types have no section to link to.
          const [kube] = /kube\.\w+/.exec(base) ?? [];
          return kube ? `the fields of \`${kube}\`` : `[${base}](#${base.toLowerCase()})`;
        });
      const intro = [commentOf(declaration), links.length ? `Also takes ${links.join(' and ')}.` : '']
        .filter(Boolean)
        .join(' ');
      const rows = members.filter((member) => tagOf(member, 'internal') === undefined).map(rowOf);
      return [`## ${declaration.name.text}`, intro, table(['Name', 'Type', 'Default', 'Meaning'], rows)]
        .filter(Boolean)
        .join('\n\n');
    })
    .join('\n\n');
}

function rowOf(member: ts.TypeElement): string[] {
  const type = ts.isPropertySignature(member) ? member.type?.getText() : member.getText().replace(/^\w+|;$/g, '');
  const fallback = tagOf(member, 'default') ?? (member.questionToken ? 'optional' : 'required');
  return [`\`${member.name?.getText()}\``, `\`${type}\``, fallback.replace(/^- /, ''), commentOf(member)];
}
