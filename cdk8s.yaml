language: typescript
app: node scripts/run.js apps/main.ts
output: dist
