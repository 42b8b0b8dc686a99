packages:
  - packages/*
  - services/*

# esbuild, leveldown and protobufjs work without their install scripts.
# That of pulsar-client downloads or compiles a native part which only pulsar:// sources need: see docs/brokers.md.
ignoredBuiltDependencies:
  - esbuild
  - leveldown
  - protobufjs
  - pulsar-client
