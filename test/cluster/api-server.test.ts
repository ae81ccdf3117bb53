// What a real API server with the vendors' CRDs makes of our output. No pod runs.
import './api-server/output';
import './api-server/features';
import './api-server/yaml';
