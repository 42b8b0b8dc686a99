// Which brokers, partitions and offsets the options name. Each function throws what is wrong with them.
import { isObject } from '@logbuddy/base';
import { parseAddress } from '../../addresses.ts';
import { listOf, wholeName } from '../../options.ts';
import type { KafkaOptions } from './options.ts';

/** In place of an offset, both in Spark's options and in Kafka's protocol. */
export const LATEST = -1;
export const EARLIEST = -2;

export interface Address {
  host: string;
  port: number;
}

export function addressesOf(servers: string): Address[] {
  const addresses = listOf(servers).map(parseAddress);
  if (addresses.length > 0 && addresses.every((address) => address !== undefined)) {
    return addresses.map(({ host, port = 9092 }) => ({ host, port }));
  }
  throw new Error('the brokers must be a list such as "kafka-1:9092,kafka-2:9092"');
}

export function splitName(partition: string): [topic: string, id: number] {
  const at = partition.lastIndexOf('-');
  return [partition.slice(0, at), Number(partition.slice(at + 1))];
}

export interface Selection {
  /** Absent where any topic may match. */
  topics?: string[];
  /** The partitions that must exist, beside the topics. */
  assigned?: [topic: string, partition: number][];
  has(topic: string, partition: number): boolean;
}

export function selectionOf({ subscribe, subscribePattern, assign }: KafkaOptions): Selection {
  if (subscribe !== undefined) return { topics: topicNames(listOf(subscribe)), has: () => true };
  if (subscribePattern !== undefined) {
    const pattern = wholeName(subscribePattern);
    return { has: (topic) => pattern.test(topic) };
  }
  const isList = (value: unknown) => Array.isArray(value) && value.length > 0 && value.every((n) => isFrom(0, n));
  const lists = parseByTopic<number[]>(assign, isList, 'assign must be JSON such as {"logs":[0,1]}');
  return {
    topics: topicNames([...lists.keys()]),
    assigned: [...lists].flatMap(([topic, list]) => list.map((partition): [string, number] => [topic, partition])),
    has: (topic, partition) => lists.get(topic)?.includes(partition) === true,
  };
}

/** A partition that the JSON form leaves out starts at its beginning, like one that appears later. */
export function startsOf(startingOffsets: unknown): (topic: string, partition: number) => number {
  const word = String(startingOffsets).trim().toLowerCase();
  if (word === 'latest' || word === 'earliest') return () => (word === 'latest' ? LATEST : EARLIEST);
  const isOffsets = (value: unknown) =>
    isObject(value) && Object.entries(value).every(([key, offset]) => /^\d+$/.test(key) && isFrom(EARLIEST, offset));
  const form = 'startingOffsets must be earliest, latest, or JSON such as {"logs":{"0":23,"1":-1}}';
  const offsets = parseByTopic<Record<number, number>>(startingOffsets, isOffsets, form);
  return (topic, partition) => offsets.get(topic)?.[partition] ?? EARLIEST;
}

function topicNames(names: string[]): string[] {
  const wrong = names.find((name) => !/^[\w.-]{1,249}$/.test(name));
  if (wrong !== undefined) throw new Error(`"${wrong}" is not a topic name; a regex goes in subscribePattern`);
  if (names.length === 0) throw new Error('name at least one topic');
  return names;
}

/** Spark takes JSON in a string. A config may as well hold the value itself. */
function parseByTopic<T>(given: unknown, fits: (value: unknown) => boolean, form: string): Map<string, T> {
  let value = given;
  try {
    if (typeof given === 'string') value = JSON.parse(given);
  } catch {
    throw new Error(form);
  }
  if (!isObject(value) || !Object.values(value).every(fits)) throw new Error(form);
  return new Map(Object.entries(value as Record<string, T>));
}

const isFrom = (least: number, value: unknown) => Number.isSafeInteger(value) && (value as number) >= least;
