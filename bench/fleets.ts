import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** An app as people write one by hand: behind ingress-nginx, with no drain, so that `fix` and `import` have work to do. */
function handWritten(name: string): string {
  return `apiVersion: apps/v1
kind: Deployment
metadata:
  name: ${name}
  namespace: fleet
spec:
  replicas: 2
  selector:
    matchLabels:
      app: ${name}
  template:
    metadata:
      labels:
        app: ${name}
        tier: web
    spec:
      containers:
        - name: web
          image: registry.example.com/${name}:1
          ports:
            - containerPort: 3000
          readinessProbe:
            httpGet:
              path: /ready
              port: 3000
---
apiVersion: v1
kind: Service
metadata:
  name: ${name}
  namespace: fleet
spec:
  selector:
    app: ${name}
  ports:
    - name: http
      port: 80
      targetPort: 3000
---
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: ${name}
  namespace: fleet
spec:
  ingressClassName: nginx
  rules:
    - host: ${name}.example.com
      http:
        paths:
          - path: /
            pathType: Prefix
            backend:
              service:
                name: ${name}
                port:
                  number: 80
`;
}

/** A policy and a budget that pick the app's pods by expressions, one of which all apps meet. */
function byExpressions(name: string): string {
  const selector = `
    matchExpressions:
      - key: tier
        operator: Exists
      - key: app
        operator: In
        values:
          - ${name}`;
  const metadata = `metadata:\n  name: ${name}\n  namespace: fleet`;
  return `---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
${metadata}
spec:
  podSelector:${selector}
  ingress:
    - ports:
        - port: 3000
---
apiVersion: policy/v1
kind: PodDisruptionBudget
${metadata}
spec:
  maxUnavailable: 1
  selector:${selector}
`;
}

/** Writes one file for each app, and gives the folder. */
export function writeFleet(folder: string, count: number, withExpressions = false): string {
  mkdirSync(folder, { recursive: true });
  for (let i = 0; i < count; i++) {
    const name = `app-${i}`;
    writeFileSync(join(folder, `${name}.yaml`), handWritten(name) + (withExpressions ? byExpressions(name) : ''));
  }
  return folder;
}
