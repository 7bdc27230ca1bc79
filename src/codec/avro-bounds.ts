import type { Type, types } from 'avsc';
import { LIMITS } from '../pair/limits.js';
import { badRecord } from '../pair/validate.js';

/** Bounds the values in a message by its size. Records and nulls take no bytes, but no real schema has this many a byte. */
const VALUES_PER_BYTE = 64;

/**
 * Walks one Avro value without building it, and throws unless every count in it is backed by bytes. avsc believes
 * counts: five bytes that claim a billion items end it with an out-of-memory error that can't be caught.
 */
export function checkAvroBounds(root: Type, bytes: Buffer): void {
  let position = 0;
  let valuesLeft = VALUES_PER_BYTE * (bytes.length + 16);

  function skip(length: number): void {
    position += length;
    if (length < 0 || position > bytes.length) throw badRecord('it ends in the middle of a value');
  }

  function readLong(): number {
    let zigzag = 0;
    for (let scale = 1; scale < 2 ** 70; scale *= 128) {
      skip(1);
      zigzag += (bytes[position - 1] & 0x7f) * scale;
      if (bytes[position - 1] < 0x80) return zigzag % 2 ? -(zigzag + 1) / 2 : zigzag / 2;
    }
    throw badRecord('a number runs past 64 bits');
  }

  function walkBlocks(walkEntry: () => void): void {
    for (let count = readLong(); count !== 0; count = readLong()) {
      if (count < 0) readLong(); // The block's size, which avsc ignores too.
      if (Math.abs(count) > bytes.length) {
        throw badRecord(`it claims ${Math.abs(count).toLocaleString('en')} items in ${bytes.length} bytes`);
      }
      for (let left = Math.abs(count); left > 0; left--) walkEntry();
    }
  }

  function walk(type: Type, depth: number): void {
    if (depth > LIMITS.depth) throw badRecord(`it is nested more than ${LIMITS.depth} deep`);
    if (valuesLeft-- === 0) throw badRecord(`it claims too many values for ${bytes.length} bytes`);
    switch (type.typeName) {
      case 'null':
        return;
      case 'boolean':
        return skip(1);
      case 'float':
        return skip(4);
      case 'double':
        return skip(8);
      case 'string':
      case 'bytes':
        return skip(readLong());
      case 'fixed':
        return skip((type as types.FixedType).size);
      case 'record':
      case 'error':
        return (type as types.RecordType).fields.forEach((field) => walk(field.type, depth + 1));
      case 'array':
        return walkBlocks(() => walk((type as types.ArrayType).itemsType, depth + 1));
      case 'map':
        return walkBlocks(() => {
          skip(readLong());
          walk((type as types.MapType).valuesType as Type, depth + 1);
        });
      case 'union:wrapped':
      case 'union:unwrapped': {
        const branch = (type as types.UnwrappedUnionType).types[readLong()] as Type | undefined;
        if (!branch) throw badRecord('a union has no such branch');
        return walk(branch, depth);
      }
      default:
        if (type.typeName.startsWith('logical:')) return walk((type as types.LogicalType).underlyingType, depth);
        // An int, a long or an enum.
        readLong();
    }
  }

  walk(root, 0);
  if (position < bytes.length) throw badRecord(`${bytes.length - position} bytes follow the value`);
}
