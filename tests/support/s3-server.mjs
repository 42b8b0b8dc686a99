// An S3 server on loopback, with the bucket `lake`. Its arguments are its port and its folder.
import S3rver from 's3rver';

const [port, directory] = process.argv.slice(2);
const options = { address: '127.0.0.1', port: Number(port), directory, silent: true, vhostBuckets: false };
await new S3rver({ ...options, configureBuckets: [{ name: 'lake' }] }).run();
console.log('ready');
