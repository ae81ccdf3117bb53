import type { NamedTarget } from './target';

/** How the charts and overlays of a call are rendered. The two sides of a diff share one, and with it the limits. */
export interface Renderer {
  /** Its PATH says where the tools are. */
  readonly env: Readonly<Record<string, string | undefined>>;
  /** The minor version of the cluster. */
  readonly kubernetes?: number;
}

/** What a call wants read. Its paths are absolute. */
export interface Request {
  readonly renderer: Renderer;
  /** The files and folders that the user gave. */
  readonly paths: readonly string[];
  /** The folder that targets are named from. */
  readonly root: string;
  readonly targets: readonly NamedTarget[];
  /** The names of kustomizations to judge on their own even if another builds on them. */
  readonly standalone?: ReadonlySet<string>;
}
