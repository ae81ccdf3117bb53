// Three nodes are slow to start, so their scenarios share one cluster. They are in three-nodes/ and proxy/.
import { useSites } from './harness/site';
import { stayingConnections } from './proxy';
import { clientIpStickiness } from './three-nodes/client-ip';
import { crashingVersion } from './three-nodes/crashing-version';
import { gitOps } from './three-nodes/git-ops';
import { localRollout } from './three-nodes/local-rollout';
import { nodeDrain } from './three-nodes/node-drain';
import { spreading } from './three-nodes/spreading';

const withSite = useSites({ nodes: 3 });

// The blocks take turns. These two change the nodes, and so need the cluster to themselves.
describe('spreading', () => spreading(withSite));
describe('a node drain', () => nodeDrain(withSite));

describe('side by side', () => {
  localRollout(withSite);
  gitOps(withSite);
  crashingVersion(withSite);
  clientIpStickiness(withSite);
});

// It comes last, since it drains a node and leaves the shop running.
describe('connections that stay on one pod', () => stayingConnections(withSite));
