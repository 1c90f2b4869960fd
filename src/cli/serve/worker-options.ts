import { readFileSync } from "node:fs";
import { parse } from "smol-toml";

/** The parts of wrangler.toml that Miniflare needs, which stays the one list of bindings. */
interface WranglerConfig {
  name: string;
  compatibility_date: string;
  d1_databases: { binding: string; database_name: string }[];
  durable_objects: { bindings: { name: string; class_name: string }[] };
  workflows: { binding: string; name: string; class_name: string }[];
  kv_namespaces: { binding: string }[];
  r2_buckets: { binding: string; bucket_name: string }[];
  queues: {
    producers: { binding: string; queue: string }[];
    consumers: {
      queue: string;
      max_batch_size?: number;
      max_batch_timeout?: number;
      max_retries?: number;
      dead_letter_queue?: string;
    }[];
  };
}

/** Miniflare's options for the Worker that a wrangler.toml describes. */
export function workerOptions(configPath: string) {
  const config = parse(readFileSync(configPath, "utf8")) as unknown as WranglerConfig;
  return {
    name: config.name,
    compatibilityDate: config.compatibility_date,
    d1Databases: table(config.d1_databases, (db) => [db.binding, db.database_name]),
    kvNamespaces: config.kv_namespaces.map(({ binding }) => binding),
    r2Buckets: table(config.r2_buckets, (bucket) => [bucket.binding, bucket.bucket_name]),
    durableObjects: table(config.durable_objects.bindings, (object) => [
      object.name,
      { className: object.class_name, useSQLite: true },
    ]),
    workflows: table(config.workflows, (workflow) => [
      workflow.binding,
      { name: workflow.name, className: workflow.class_name },
    ]),
    queueProducers: table(config.queues.producers, (producer) => [
      producer.binding,
      producer.queue,
    ]),
    queueConsumers: table(config.queues.consumers, (consumer) => [
      consumer.queue,
      {
        maxBatchSize: consumer.max_batch_size,
        maxBatchTimeout: consumer.max_batch_timeout,
        maxRetries: consumer.max_retries,
        deadLetterQueue: consumer.dead_letter_queue,
      },
    ]),
  };
}

function table<Item, Value>(
  items: readonly Item[],
  entry: (item: Item) => [string, Value],
): Record<string, Value> {
  return Object.fromEntries(items.map(entry));
}
