/** The starts of what Helm and kubectl log, which `2>&1` mixes into their YAML. No manifest has such a line. */
const LOG_STARTS = [
  /(?:WARNING|Warning|warning): /,
  /\w+\.go:\d+: /,
  /[IW]\d{4} \d\d:\d\d:/,
  /(?:time=\S+ )?level=(?:WARN|INFO|DEBUG|warn|info|debug)/,
  /\d{4}\/\d\d\/\d\d \d\d:\d\d:\d\d /,
  /(?:Pulled: |Digest: sha256:)/,
];
const LOG_LINE = new RegExp(`^(?:${LOG_STARTS.map(({ source }) => source).join('|')}).*`, 'gm');

/** What `helm install --dry-run` prints before the hooks, between them and the manifests, and after those. */
const RELEASE_TEXT = /^(?:NAME: |NOTES:$)[^]*?(?:^HOOKS:$|^MANIFEST:$|$(?![^]))|^MANIFEST:$|^Release ".*/gm;

const blank = (text: string): string => text.replace(/.+/g, '');

/** A file without the text that Helm prints around its YAML. Each line that is left keeps its number. */
export function withoutToolOutput(file: string): string {
  const text = (file.includes('\nMANIFEST:\n') ? file.replace(RELEASE_TEXT, blank) : file).replace(LOG_LINE, '');
  // Above Helm's first document is only talk, such as of the charts that it fetched. An error there must be seen.
  const start = text.indexOf('\n---\n# Source: ');
  const above = text.slice(0, Math.max(start, 0));
  const isTalk = start > 0 && !/^(?:Error: |[ "{-]*(?:apiVersion|kind|metadata)"?:)/m.test(above);
  return isTalk ? blank(above) + text.slice(start) : text;
}
