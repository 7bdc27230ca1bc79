/** How a message's value is written. `confluent` is a value behind the id of its schema in a registry. */
export const MESSAGE_FORMATS = ['json', 'avro', 'confluent'] as const;
export type MessageFormat = (typeof MESSAGE_FORMATS)[number];
