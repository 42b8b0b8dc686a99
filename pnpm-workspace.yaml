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

# The types of these plugins extend Fastify's, and cannot find them unless it is their peer.
packageExtensions:
  "@fastify/reply-from": { peerDependencies: { fastify: "*" } }
  "@fastify/swagger": { peerDependencies: { fastify: "*" } }
