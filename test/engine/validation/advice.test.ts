import { type Rule, Severity } from '../../../engine/model/rule';
import { findingsOf } from '../../support/manifests';
import { ALB, sceneOf } from './traffic/scenes';

/** Runs a rule that gives this advice on a sound ALB, through the guard that all tests of rules share. */
function advise(fix: string) {
  const check: Rule['check'] = ({ paths, report }) => report({ at: paths[0].at, message: 'A fault.', fix });
  const rule = { id: 'adviser', severity: Severity.WARNING, summary: '', explanation: '', check };
  return () => findingsOf(rule, sceneOf({ front: 'alb', edit: () => undefined }).objects);
}

test('the tests of any rule fail when it advises what is set already, or what another rule refuses', () => {
  expect(advise(`Set ${ALB}target-type: ip.`)).toThrow(/is set already/);
  expect(advise(`Wait, or set ${ALB}target-type to instance.`)).toThrow(/node-port-missing refuses it/);
  expect(advise(`Set ${ALB}scheme: internet-facing.`)).not.toThrow();
});
