import type { Cluster } from '../../model/cluster';
import type { Field, Manifest } from '../../model/manifest';
import { type Problem, Severity } from '../../model/rule';
import { quote } from '../../model/text';
import { PREFIX } from './facts';
import { configuredValue } from './settings';

// A snippet is pasted into the configuration that all Ingresses share; see rootfs/etc/nginx/template/nginx.tmpl.

const RESULT =
  'The admission webhook rejects the Ingress. Without the webhook, nginx cannot load its configuration, for any site.';

/** What the controller writes into every location, and nginx takes only once, with the annotation that sets it. */
const WRITTEN = new Map([
  ...`proxy_connect_timeout proxy_send_timeout proxy_read_timeout proxy_buffering proxy_buffer_size
    proxy_request_buffering proxy_http_version proxy_max_temp_file_size proxy_next_upstream_timeout
    proxy_next_upstream_tries`
    .split(/\s+/)
    .map((directive) => [directive, directive.replaceAll('_', '-')] as const),
  ['client_max_body_size', 'proxy-body-size'],
  ['proxy_buffers', 'proxy-buffers-number'],
  ['port_in_redirect', 'use-port-in-redirects'],
]);
/** The headers that it sets for the pod. A second directive sends a second header. */
const SENT = /^["']?(host|x-forwarded-(for|host|port|proto)|x-real-ip)["']?$/i;
/** Directives that are no value of another, so that one which starts a line shows a missing semicolon. */
const STARTS = /^(add_header|more_(set|clear)_\w+|proxy_[a-z_]+|grpc_[a-z_]+|rewrite|return|set|location|deny|allow)$/;
const TOKEN = /#.*|"(?:[^"\\]|\\[^])*"|'(?:[^'\\]|\\[^])*'|[;{}\n]|(?:\$\{\w+\}|\\.|[^\s;{])+/g;

/** The directives at a snippet's top level, each as its words; or a clause that says why nginx cannot read it. */
function parse(text: string): string[][] | string {
  const directives: string[][] = [];
  let [words, depth, previous]: [string[], number, string] = [[], 0, ''];
  for (const token of text.match(TOKEN) ?? []) {
    const startsAnother = previous === '\n' && STARTS.test(token);
    if (words.length && (token === '}' || startsAnother)) return `${quote(words[0])} has no semicolon at its end`;
    if (token === ';' || token === '{') {
      if (!depth && words.length) directives.push(words);
      words = [];
      if (token === '{') depth++;
    } else if (token === '}') {
      depth--;
    } else if (token !== '\n' && !token.startsWith('#')) {
      words.push(token);
    }
    previous = token;
  }
  if (words.length) return `${quote(words[0])} has no semicolon at its end`;
  return depth ? 'its braces do not pair up' : directives;
}

/** The locations that the controller writes for an Ingress, as they follow the word `location`. */
function locationsOf(ingress: Manifest): string[] {
  // Either turns each location of the host into a pattern.
  if (['use-regex', 'rewrite-target'].some((key) => ingress.annotation(PREFIX + key).exists)) return [];
  const entries = ingress.get('spec', 'rules').items.flatMap((rule) => rule.get('http', 'paths').items);
  const own = entries.flatMap((entry) => {
    const [path, type] = [entry.get('path').string || '/', entry.get('pathType').string];
    if (type === 'Exact') return `= ${path}`;
    return type === 'Prefix' && path !== '/' ? [`= ${path}`, path.replace(/\/?$/, '/')] : path;
  });
  return own.includes('= /') ? own : ['/', ...own];
}

function inServer(at: Field, [name, ...values]: string[]): Problem | undefined {
  const place = values.join(' ').replace(/["']|^\^~ /g, '');
  if (name !== 'location' || !locationsOf(at.manifest).includes(place)) return undefined;
  return {
    at,
    message: `The snippet has "location ${place}", which ingress-nginx writes too, and nginx refuses a duplicate location. ${RESULT}`,
    fix: 'Move its directives to a configuration-snippet, or use the annotations for them.',
  };
}

function inLocation(at: Field, [name, header = '']: string[]): Problem | undefined {
  const key = WRITTEN.get(name);
  if (key) {
    const message = `The snippet has ${name}, which ingress-nginx writes too, and nginx refuses the duplicate. ${RESULT}`;
    return { at, message, fix: `Remove it, and use the annotation ${PREFIX}${key}.` };
  }
  if (name !== 'proxy_set_header' || !SENT.test(header)) return undefined;
  const isHost = /^\W?host/i.test(header);
  return {
    at,
    severity: isHost ? Severity.WARNING : Severity.INFO,
    message: `ingress-nginx sets ${header} too, so the pod gets the header twice${isHost ? ', which most servers answer with 400' : ", and may go by the controller's value"}.`,
    fix: `Remove it, and use ${isHost ? `the annotation ${PREFIX}upstream-vhost` : "use-forwarded-headers in the controller's ConfigMap"}.`,
  };
}

/** A log format must be nginx's own, the controller's, or defined in the ConfigMap's http-snippet. */
function unknownLogFormat(at: Field, [name, , word = '']: string[], { index }: Cluster): Problem | undefined {
  const format = word.replace(/["']/g, '');
  if (name !== 'access_log' || !/^[\w-]+$/.test(format) || /^(combined|upstreaminfo)$/.test(format)) return undefined;
  const defined = new RegExp(`\\binclude\\s|\\blog_format\\s+["']?${format}["'\\s]`);
  if (defined.test(configuredValue(index, 'http-snippet') ?? '')) return undefined;
  return {
    at,
    message: `The snippet names the log format ${quote(format)}, which nothing in the input defines. Unless the installation does, nginx refuses it. ${RESULT}`,
    fix: "Use the format upstreaminfo, or define this one with log_format in the http-snippet of the controller's ConfigMap.",
  };
}

export function* snippetFaults(ingress: Manifest, cluster: Cluster): Iterable<Problem> {
  for (const kind of ['server', 'configuration']) {
    const at = ingress.annotation(`${PREFIX}${kind}-snippet`);
    // Lua has a syntax of its own, and a template or a variable is not yet the text that nginx gets.
    if (!at.string || /_lua|\{\{|^\s*\$/.test(at.string)) continue;
    const parsed = parse(at.string);
    const problem =
      typeof parsed === 'string'
        ? { at, message: `nginx cannot read the snippet: ${parsed}. ${RESULT}`, fix: 'Correct its syntax.' }
        : parsed
            .map(
              (words) => (kind === 'server' ? inServer : inLocation)(at, words) ?? unknownLogFormat(at, words, cluster),
            )
            .find(Boolean);
    if (problem) yield { severity: Severity.WARNING, ...problem };
  }
}
