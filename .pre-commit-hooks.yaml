- id: evenkeel
  name: evenkeel check
  description: Find what loses traffic in Kubernetes manifests
  language: node
  entry: evenkeel check --changed
  files: \.(ya?ml|json|tpl)$
  require_serial: true
