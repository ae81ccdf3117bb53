import { App, Chart } from 'cdk8s';
import { TraefikIngress, WebApp } from 'evenkeel';
import { tuneEngine } from '../../../engine/model/tune-engine';
import { BASICS, newChart } from '../../support/synth';

jest.mock('../../../engine/model/tune-engine');

/** How often the engine has been tuned after the tenth app, and after the seventieth. */
function tuningsIn(chart: Chart): number[] {
  const calls = Array.from({ length: 70 }, (_, i) => {
    new WebApp(chart, `app-${i}`, { ...BASICS, balancer: new TraefikIngress(), hosts: [`app-${i}.example.com`] });
    return jest.mocked(tuneEngine).mock.calls.length;
  });
  return [calls[9], calls[69]];
}

test('a plain App and a small program leave the engine as it is, and a large one tunes it once', () => {
  expect(tuningsIn(new Chart(new App(), 'plain'))).toEqual([0, 0]);
  expect(tuningsIn(newChart().chart)).toEqual([0, 1]);
});
