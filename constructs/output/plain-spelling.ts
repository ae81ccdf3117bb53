const UNITS: Readonly<Record<string, string>> = { seconds: 's', minutes: 'm', mebibytes: 'Mi', gibibytes: 'Gi' };

/** A text for whoever writes YAML: `Drain.proxy()` becomes `drain: proxy`, and `Duration.seconds(30)` becomes `30s`. */
export function inPlainSpelling(text: string): string {
  return text
    .replace(/\b(?:Duration|Size)\.(\w+)\((\d+)\)(?:, from cdk8s)?/g, (_, unit: string, n: string) => n + UNITS[unit])
    .replace(
      /(?:\b(?:stickiness|drain|auth|certificate): )?\b(Stickiness|Drain|Auth|Certificate)\.(\w+)\(([^()]*)\)/g,
      (_, type: string, factory: string, argument: string) =>
        `${type.toLowerCase()}: ${argument ? `{ ${factory}: ${argument} }` : factory}`,
    )
    .replace(/\b(?:AppProtocol|PlainHttp)\.([A-Z\d]+)\b/g, '$1')
    .replace(/\ballowFrom\(\)/g, 'allowFrom');
}
