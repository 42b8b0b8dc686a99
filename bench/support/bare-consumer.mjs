// The least that kafkajs's consumer can cost: it counts messages, and looks into none.
import kafkajs from 'kafkajs';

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
