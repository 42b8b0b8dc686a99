packages:
  - packages/*
  - services/*

# esbuild and protobufjs work without their install scripts.
ignoredBuiltDependencies:
  - esbuild
  - protobufjs
