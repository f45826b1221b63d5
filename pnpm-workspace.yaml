packages:
  - packages/*
  - examples/*

# esbuild works without its install script, and pnpm refuses to go on until told so.
allowBuilds:
  esbuild: false
