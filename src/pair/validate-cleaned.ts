import { SCHEMA_VERSION, VERDICTS, type CleanedPair, type RefinedRecord } from './finding.js';
import { badRecord, isObject, validatePair, wrongType } from './validate.js';

type Kind = [name: string, fits: (value: unknown) => boolean];
type Shape = [field: string, kind: Kind][];

const orNull = ([name, fits]: Kind): Kind => [`${name} or null`, (value) => value == null || fits(value)];
const STRING: Kind = ['a string', (value) => typeof value === 'string'];
const NUMBER: Kind = ['a number', (value) => typeof value === 'number'];
const BOOLEAN: Kind = ['true or false', (value) => typeof value === 'boolean'];
const PLACE: Kind = ['a whole number from 0', (value) => Number.isSafeInteger(value) && (value as number) >= 0];
const LIST: Kind = ['a list', Array.isArray];
const VERDICT: Kind = [`one of ${VERDICTS.join(', ')}`, (value) => (VERDICTS as readonly unknown[]).includes(value)];
const DIGITS: Kind = ['a string of digits', (value) => typeof value === 'string' && /^\d+$/.test(value)];
const TIME: Kind = [
  'a time in ISO 8601',
  (value) => typeof value === 'string' && /^\d{4}-\d\d-\d\dT/.test(value) && !Number.isNaN(Date.parse(value)),
];

const shape = (fields: Record<string, Kind>): Shape => Object.entries(fields);
const CLEANED = shape({ findings: LIST, refinedMr: LIST, noisy: BOOLEAN, modelVersion: STRING });
const ITEM = shape({ slot: STRING, value: STRING });
const FINDING = shape({
  slot: STRING,
  item: orNull(PLACE),
  verdict: VERDICT,
  tableValue: orNull(STRING),
  textValue: orNull(STRING),
  confidence: NUMBER,
  applied: BOOLEAN,
  evidence: LIST,
});
const EVIDENCE = shape({ start: PLACE, end: PLACE, text: STRING });
const REFINED = shape({ cleanedAt: TIME });
const ORIGIN = shape({ topic: STRING, partition: PLACE, offset: DIGITS, index: orNull(PLACE) });

/** Throws unless some release up to this one wrote that version. */
export function checkSchemaVersion(version: unknown): number {
  if (!Number.isInteger(version) || (version as number) < 1) throw badRecord('it has no schemaVersion');
  if ((version as number) <= SCHEMA_VERSION) return version as number;
  throw badRecord(
    `its schemaVersion is ${String(version)}, so a newer l2ga wrote it; this one reads up to ${SCHEMA_VERSION}`,
  );
}

/**
 * The one check of a record that l2ga wrote, in any released version, from a file or a topic. It gives the same object
 * back, so fields that it doesn't know travel along. Throws a `bad-record` L2gaError that names the field.
 */
export function validateCleaned(value: unknown): CleanedPair {
  if (!isObject(value)) throw wrongType('the record', 'an object', value);
  if (value.schemaVersion !== undefined) checkSchemaVersion(value.schemaVersion);
  check(value, CLEANED, '');
  validatePair(value);
  const cleaned = value as unknown as CleanedPair;
  cleaned.refinedMr.forEach((item, index) => check(item, ITEM, 'refinedMr', index));
  cleaned.findings.forEach((finding, index) => {
    check(finding, FINDING, 'findings', index);
    for (const words of finding.evidence) check(words, EVIDENCE, 'the evidence of findings', index);
  });
  return cleaned;
}

/** As `validateCleaned`, with the fields that a worker adds. */
export function validateRefined(value: unknown): RefinedRecord {
  const record = validateCleaned(value) as RefinedRecord;
  check(record, REFINED, '');
  check(record.origin, ORIGIN, 'origin');
  return record;
}

/** The dashboard checks every record of a topic, so the path is put together only for an error. */
function check(value: unknown, fields: Shape, name: string, index?: number): void {
  const misfit = isObject(value) ? fields.find(([field, [, fits]]) => !fits(value[field])) : null;
  if (misfit === undefined) return;
  const path = index === undefined ? name : `${name}[${index}]`;
  if (misfit === null) throw wrongType(path, 'an object', value);
  const [field, [expected]] = misfit;
  throw wrongType(path ? `${path}.${field}` : field, expected, (value as Record<string, unknown>)[field]);
}
