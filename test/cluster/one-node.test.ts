// A cluster is slow to start, so these scenarios share one, and run side by side. The longest come first.
import './one-node/canary';
import './one-node/import';
import './one-node/rollout';
import './one-node/drill';
import './one-node/features';
import './one-node/tls';
import './one-node/stickiness';
import './one-node/sidecar';
import './one-node/reapply';
