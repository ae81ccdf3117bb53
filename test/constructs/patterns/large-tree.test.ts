import { TraefikIngress, WebApp } from 'evenkeel';
import { tuneEngine } from '../../../engine/model/tune-engine';
import { BASICS, newChart } from '../../support/synth';

jest.mock('../../../engine/model/tune-engine');

test('a small program leaves the engine as it is, and a large one tunes it once', () => {
  const { chart } = newChart();
  const calls = Array.from({ length: 70 }, (_, i) => {
    new WebApp(chart, `app-${i}`, { ...BASICS, balancer: new TraefikIngress(), hosts: [`app-${i}.example.com`] });
    return jest.mocked(tuneEngine).mock.calls.length;
  });
  expect([calls[9], calls[69]]).toEqual([0, 1]);
});
