language: typescript
app: node --import tsx products/main.ts
output: dist
