import { append } from '../model/collections';
import type { CureEdit } from '../model/cure';
import { withValue } from '../model/json-edit';
import type { Manifest } from '../model/manifest';
import { Unreadable } from './events';
import { Rewriter, type Splice, Unwritable } from './rewrite';
import { splitDocuments } from './split';
import { type SyntaxNode, syntaxTreeOf } from './syntax-tree';
import { type Layout, layoutOf } from './yaml-text';

/** Where an object is written. */
interface Written {
  readonly node: SyntaxNode;
  readonly layout: Layout;
  /** The list that it is an item of, if any. */
  readonly list?: SyntaxNode;
  /** Whether an alias repeats something that holds it. */
  readonly shared: boolean;
}

const below = (node: SyntaxNode | undefined, key: string): SyntaxNode | undefined =>
  node?.entries.find(({ name }) => name === key)?.value;

/** A decoded file of manifests, which turns edits of its objects into edits of its text. */
export class EditableFile {
  /** It ends with a line end, even if the file does not. */
  readonly text: string;
  private readonly byName = new Map<string, Written[]>();

  constructor(text: string) {
    this.text = text.endsWith('\n') ? text : `${text}\n`;
    let from = 0;
    for (const chunk of splitDocuments(this.text)) {
      const offset = this.text.indexOf(chunk.text, from);
      if (offset < 0) continue;
      from = offset + chunk.text.length;
      try {
        const root = syntaxTreeOf(chunk.text, offset);
        if (root) this.collect(root, { layout: layoutOf(chunk.text), shared: false });
      } catch (error) {
        if (!(error instanceof Unreadable)) throw error;
      }
    }
  }

  /** In the order of the text. Throws `Unwritable` if the text cannot take one of the edits. */
  splicesFor(edits: readonly CureEdit[]): Splice[] {
    const changed = new Map<Manifest, unknown>();
    for (const edit of edits) {
      if (!('at' in edit)) continue;
      const { manifest, path } = edit.at;
      changed.set(manifest, withValue(changed.get(manifest) ?? manifest.get().value, path, edit.value));
    }
    const changes = [...changed].flatMap(([manifest, after]) =>
      this.rewrite(manifest, (rewriter, { node }) => rewriter.change(node, manifest.get().value, after)),
    );
    const additions = edits.flatMap((edit) =>
      'at' in edit
        ? []
        : this.rewrite(edit.beside, (rewriter, { node, list }) =>
            list ? rewriter.append(list, [edit.object]) : rewriter.addDocument(node, edit.object),
          ),
    );
    return [...changes, ...additions].sort((a, b) => a.start - b.start || a.end - b.end);
  }

  private rewrite({ kind, namespace, name }: Manifest, work: (rewriter: Rewriter, at: Written) => void): Splice[] {
    const [written, twin] = this.byName.get(`${kind}/${namespace}/${name}`) ?? [];
    if (twin) throw new Unwritable(`The file has ${kind}/${name} twice.`);
    if (!written || written.shared) throw new Unwritable(`${kind}/${name} is written in a form that cannot be edited.`);
    const rewriter = new Rewriter(this.text, written.layout);
    work(rewriter, written);
    return rewriter.splices;
  }

  private collect(node: SyntaxNode, around: Omit<Written, 'node'>): void {
    const shared = around.shared || node.shared === true;
    for (const item of node.items) this.collect(item, { ...around, shared, list: node });
    const [kind, items, metadata] = [below(node, 'kind')?.scalar, below(node, 'items'), below(node, 'metadata')];
    if (kind === 'List' && items) return this.collect(items, { ...around, shared });
    const [namespace, name] = ['namespace', 'name'].map((key) => String(below(metadata, key)?.scalar ?? ''));
    if (kind) append(this.byName, `${String(kind)}/${namespace}/${name}`, { ...around, node });
  }
}
