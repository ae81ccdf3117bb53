import { ApiObject, Chart } from 'cdk8s';
import { GitOpsApp } from 'evenkeel';
import { AWKWARD_STRINGS } from '../../support/awkward-strings';
import { admission } from './cluster';

const { cluster } = admission;

test("every awkward string survives kubectl's YAML parser and the API server", async () => {
  const data = Object.fromEntries(AWKWARD_STRINGS.map((text, i) => [`key-${i}`, text]));
  const app = new GitOpsApp();
  const metadata = { name: 'awkward', namespace: 'default' };
  new ApiObject(new Chart(app, 'yaml'), 'awkward', { apiVersion: 'v1', kind: 'ConfigMap', metadata, data });
  await cluster.apply(app.synthYaml());
  expect((await cluster.get('default', 'configmap', 'awkward')).data).toEqual(data);
});
