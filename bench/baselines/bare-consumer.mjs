// The least that kafkajs's consumer can cost: it counts messages, and looks into none.
import { decompress } from 'fzstd';
import kafkajs from 'kafkajs';

// kafkajs has no zstd of its own. This is the library that LogBuddy uses.
kafkajs.CompressionCodecs[kafkajs.CompressionTypes.ZSTD] = () => ({
  decompress: async (bytes) => Buffer.from(decompress(bytes)),
});

const [servers, pattern, total] = process.argv.slice(2);
const kafka = new kafkajs.Kafka({ brokers: servers.split(','), logLevel: kafkajs.logLevel.NOTHING });
const consumer = kafka.consumer({ groupId: `bare-${process.pid}` });
await consumer.connect();
await consumer.subscribe({ topics: [new RegExp(`^${pattern}$`)], fromBeginning: true });
// Joining the group is start-up, which the benchmark leaves out.
let before;
consumer.on(consumer.events.GROUP_JOIN, () => {
  before ??= process.cpuUsage();
});
let count = 0;
await consumer.run({
  async eachBatch({ batch }) {
    count += batch.messages.length;
    if (count < Number(total)) return;
    const { user, system } = process.cpuUsage(before);
    console.log((user + system) / 1e6);
    process.exit();
  },
});
