import { dump } from 'js-yaml';
import { evenkeel } from '../cli/support';
import { deployment, ingress, service } from './objects';

const ports = [{ name: 'http', port: 80, targetPort: 'http' }];
export const APP = [deployment(), service({}, { ports })].map((object) => dump(object)).join('---\n');
/** An error on any cluster. */
export const TYPO = `${APP}  sessionAfinity: None\n`;

export function ingressTo(port: number) {
  const object = ingress();
  object.spec.ingressClassName = 'nginx';
  object.spec.rules[0].http.paths[0].backend.service.port = { number: port };
  return dump(object);
}

export const CHART = {
  'chart/Chart.yaml': 'apiVersion: v2\nname: web\nversion: 1.0.0\n',
  'chart/values.yaml': 'port: 80\n',
  'chart/templates/app.yaml': APP,
  'chart/templates/ingress.yaml': `{{- if .Values.port }}\n${ingressTo(1).replace('number: 1', 'number: {{ .Values.port }}')}{{- end }}\n`,
};

/** Runs a command, and returns its JSON report with the exit code and the findings that are no infos. */
export async function reportOf(argv: string[], cwd: string, env: NodeJS.ProcessEnv) {
  const { code, stdout, stderr } = await evenkeel([...argv, '--format', 'json'], { cwd, env });
  if (!stdout) throw new Error(stderr);
  const json = JSON.parse(stdout);
  return { ...json, code, faults: json.findings.filter(({ severity }: any) => severity !== 'info') };
}

export const checkIn = (cwd: string, env: NodeJS.ProcessEnv, ...argv: string[]) =>
  reportOf(['check', ...argv], cwd, env);
